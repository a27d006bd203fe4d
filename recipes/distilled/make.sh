#!/usr/bin/env bash
# Distils a BART-large into the embedded model, from the repository's root, with the corpora in data/.
# It is sized for a GPU of 80 GB, which several jobs share. Run it again to resume.
set -euo pipefail

out=runs/distilled
learners=('data/wi_locness/json/*.train.json' data/fce/json/fce.train.json)
essays=(data/mono/[bos]*.txt.xz)
everyday=(data/mono/[ct]*.txt.xz)
news=data/mono/wikinews.txt.xz
wiki=data/mono/wikipedia_AA.txt.xz
unseen=(--exclude data/clean/edited-prose.txt)

train() { emendo train "recipes/distilled/$1.toml" --out "$out/$1"; }
corrupt() { emendo backtranslate "${@:2}" "${unseen[@]}" --out "$out/$1"; }
imitate() { [ -f "$out/$1" ] || python scripts/imitate_learners.py "${@:2}" "${unseen[@]}" --out "$out/$1"; }
started=()
beside() { "$@" & started+=($!); }
gather() { for job in "${started[@]}"; do wait "$job"; done; started=(); }

imitate cues.tsv cues "${learners[@]}" --sample 90000
corrupt grammar.tsv "${essays[@]}" "${everyday[@]}" $news --sample 100000 \
    --patterns 0.9 --grammar 0.12 --spelling 0.008 "${learners[@]/#/--learner=}"
train writer

back=(--model $out/writer --temperature 0.9 --spelling 0.004 --max-tokens 56 --chunk 30000 --sample 60000)
beside corrupt back-essays.tsv "${essays[@]}" "${back[@]}"
beside corrupt back-everyday.tsv "${everyday[@]}" "${back[@]}"
beside corrupt back-news.tsv $news "${back[@]}"
beside corrupt back-wiki.tsv $wiki "${back[@]}"
gather

write=(--model $out/writer --sample)
beside imitate learners.txt write "${learners[@]}" "${write[@]}" 140000
beside imitate essays.txt write "${essays[@]}" "${write[@]}" 60000
beside imitate others.txt write "${everyday[@]}" $news $wiki "${write[@]}" 30000
train teacher-1
train teacher-2
train teacher-3
gather

for text in learners essays others; do
    beside imitate imitated-$text.tsv correct $out/$text.txt --model $out/teacher-3
done
gather
train student-1
train student-2

[ -d $out/exported ] || emendo export $out/student-2 --out $out/exported \
    "${learners[@]/#/--sample=}" --sample $out/grammar.tsv --sample $out/imitated-essays.tsv
python scripts/calibrate.py $out/exported data

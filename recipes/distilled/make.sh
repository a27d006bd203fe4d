#!/usr/bin/env bash
# Distils a BART-large into the embedded model, from the repository's root, with the corpora in data/.
# It needs a GPU. Run it again to resume. Arguments go to every training, as in `--set batch_tokens=4096`.
set -euo pipefail

out=runs/distilled
settings=("$@")
learners=('data/wi_locness/json/*.train.json' data/fce/json/fce.train.json)
clean=(data/mono/[bcost]*.txt.xz --exclude data/clean/edited-prose.txt)
train() { emendo train "recipes/distilled/$1.toml" --out "$out/$1" "${settings[@]}"; }
imitate() { [ -f "$out/$1.tsv" ] || python scripts/imitate_learners.py "${@:2}" --out "$out/$1.tsv"; }

imitate cues cues "${learners[@]}" --sample 125000
train writer
emendo backtranslate "${clean[@]}" --model $out/writer --temperature 0.9 --max-tokens 56 --chunk 32768 \
    --out $out/back.tsv
emendo backtranslate "${clean[@]}" --patterns 0.9 --grammar 0.12 --spelling 0.008 --sample 130000 \
    "${learners[@]/#/--learner=}" --out $out/grammar.tsv

train teacher-1
train teacher-2
imitate imitated pairs "${learners[@]}" "${clean[@]}" --sample 900000 --writer $out/writer --teacher $out/teacher-2
train student

[ -d $out/exported ] || emendo export $out/student --out $out/exported --sample "${learners[0]}" --sample $out/grammar.tsv
python scripts/calibrate.py $out/exported data

#!/usr/bin/env bash
# Makes the embedded model, from the repository's root, with the corpora in data/. Run it again to resume.
set -euo pipefail

train() { emendo train "recipes/embedded/$1.toml" --out "runs/$1"; }
corrupt() {
    emendo backtranslate "$@" --exclude data/clean/edited-prose.txt \
        --learner 'data/wi_locness/json/*.train.json' --learner data/fce/json/fce.train.json
}

train 1-learners

cheap=(--patterns 1.3 --spelling 0.02)
corrupt data/mono/[bcost]*.txt.xz --sample 70000 --out runs/pseudo/everyday.tsv "${cheap[@]}"
corrupt data/mono/wiki*.txt.xz --sample 20000 --out runs/pseudo/wiki.tsv "${cheap[@]}"
train 2-pseudo
train 3-final

train reverse-bart
train reverse-cnn
# Any hotter, BART swaps words for unrelated ones. Patterns make up the learners' edit rate.
bart=(--model runs/reverse-bart --temperature 0.85 --patterns 0.8 --spelling 0.015 --max-tokens 56 --seed 2)
corrupt data/mono/[bos]*.txt.xz --sample 46000 --out runs/back/bart-essays.tsv "${bart[@]}"
corrupt data/mono/[ct]*.txt.xz --sample 22000 --out runs/back/bart-everyday.tsv "${bart[@]}"
corrupt data/mono/wiki*.txt.xz --sample 12000 --out runs/back/bart-wiki.tsv "${bart[@]}"
cnn=(--model runs/reverse-cnn --beta auto --spelling 0.015 --max-tokens 56 --seed 3)
corrupt data/mono/[bcost]*.txt.xz --sample 10000 --out runs/back/cnn.tsv "${cnn[@]}"
train 4-back-translated
train 5-final

# Learners' errors come in crowds, so the detector must also meet some in fluent text.
grammar=(--patterns 0.9 --grammar 0.12 --spelling 0.008 --seed 4)
corrupt data/mono/[bos]*.txt.xz --sample 65000 --out runs/grammar/essays.tsv "${grammar[@]}"
corrupt data/mono/[ct]*.txt.xz --sample 30000 --out runs/grammar/everyday.tsv "${grammar[@]}"
corrupt data/mono/wiki*.txt.xz --sample 20000 --out runs/grammar/wiki.tsv "${grammar[@]}"

# Stage 5 alone has learnt W&I too well.
[ -d runs/embedded ] || emendo export runs/2-pseudo runs/3-final{,} runs/5-final{,} --out runs/embedded \
    --sample 'data/wi_locness/json/*.train.json' --sample data/fce/json/fce.train.json \
    --sample runs/grammar/essays.tsv --sample runs/grammar/everyday.tsv --sample runs/grammar/wiki.tsv
python scripts/calibrate.py runs/embedded data

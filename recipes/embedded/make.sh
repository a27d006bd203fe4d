#!/usr/bin/env bash
# Makes the embedded model, from the repository's root, with the corpora in data/. Run it again to resume.
set -euo pipefail
recipe=recipes/embedded

emendo train $recipe/1-learners.toml --out runs/1-learners

noise=(--patterns 1.3 --spelling 0.02 --exclude data/clean/edited-prose.txt
       --learner 'data/wi_locness/json/*.train.json' --learner data/fce/json/fce.train.json)
emendo backtranslate data/mono/[bcost]*.txt.xz --sample 70000 --out runs/pseudo/everyday.tsv "${noise[@]}"
emendo backtranslate data/mono/wiki*.txt.xz --sample 20000 --out runs/pseudo/wiki.tsv "${noise[@]}"

emendo train $recipe/2-pseudo.toml --out runs/2-pseudo
emendo train $recipe/3-final.toml --out runs/3-final

[ -d runs/embedded ] || emendo export runs/3-final --out runs/embedded
python scripts/tune_thresholds.py runs/embedded data

- id: emendo
  name: emendo
  description: Check the grammar of Markdown, LaTeX, HTML and Word files.
  entry: emendo check
  language: python
  language_version: python3.14 # ONNX Runtime has no build for 3.15 yet.
  files: (?i)\.(md|markdown|qmd|rmd|tex|ltx|html?|xhtml|docx)$
  # One process loads the model once, and uses every core itself.
  require_serial: true

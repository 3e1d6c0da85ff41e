# What the jobs need under `snakemake --sdm conda`.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numpy=2.4.6
  - pandas=3.0.6
  - python-calamine=0.6.1
  - pyyaml=6.0.3
  - scipy=1.17.1

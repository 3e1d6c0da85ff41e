# What the jobs need under `snakemake --sdm conda`.
channels:
  - conda-forge
dependencies:
  - python=3.14
  - arviz-stats=1.3.2
  - charset-normalizer=3.5.2
  - formulaic=1.2.2
  - jinja2=3.1.6
  - matplotlib-base=3.11.2
  - numpy=2.5.5
  - pyyaml=6.0.3
  - scipy=1.18.1
  - seaborn-base=0.13.2
  - pip
  - pip: # conda-forge lacks these versions
      - mat-io==1.0.2
      - pandas==3.1.2
      - python-calamine==0.12.0

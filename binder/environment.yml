# What the notebooks need on Binder. PyTorch comes from conda-forge, whose build has no CUDA.
channels: [conda-forge]
dependencies:
  - python=3.12
  - pytorch-cpu=2.13.0
  - numpy=2.4.6
  - libblas=*=*openblas  # As in NumPy from PyPI, with which the book is tested.
  - pip
  - pip:
      - matplotlib==3.11.2
      - scikit-learn==1.9.1
      - tqdm==4.70.2
      - anywidget==0.11.0
      - ipywidgets==8.1.9
      - ipykernel==7.4.0
      - jupyterlab==4.7.0

PACKAGE = "rlkit-lab"
__version__ = "0.2.0"

PACKAGE = "rlkit-lab"
__version__ = "0.5.0"
BUILT_IN = "rlkit_plugins."  # how the modules of the plugins that come with it begin

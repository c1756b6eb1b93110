"""rlkit's YAML: the main config, each plugin's defaults, and the experiments."""

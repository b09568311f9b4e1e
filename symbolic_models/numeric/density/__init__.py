"""M<σ>: datasets as regions of feature space, which `--match density` compares."""

"""The Models workspace: what is installed and in use, training, and comparing."""

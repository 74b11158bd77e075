"""What software runs: digests of the installed code and of the config, as a start journals them."""

"""Between NIF and KF documents and the neutral Scene."""

@python "%~dpn0" %*

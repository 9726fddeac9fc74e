"""How arrays pass to and from other libraries, files and the screen."""

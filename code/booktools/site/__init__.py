"""The Sphinx extensions that make the website."""

"""The built-in figure's acting clips and face, and the built-in props."""

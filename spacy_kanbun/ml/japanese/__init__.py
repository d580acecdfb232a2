"""The networks for classical and Meiji Japanese, as they run: no torch is needed."""

"""Historical Japanese in plain Python: rules, the offset map and rule mining."""

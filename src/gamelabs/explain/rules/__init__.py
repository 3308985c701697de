"""The rules that name a mistake in any lab. `explain/rule_list.py` puts them in order."""

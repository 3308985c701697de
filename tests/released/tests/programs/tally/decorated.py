import functools
parse.__doc__ = 'Cached.'
globals().update(parse=functools.cache(parse))

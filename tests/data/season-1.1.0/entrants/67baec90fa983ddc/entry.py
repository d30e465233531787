from windcity_arena import Bot


class Entry(Bot):
    def plan(self, view, options):
        return options[3 % len(options)]

from windcity_arena import Bot


class Quitter(Bot):
    def plan(self, view, options):
        print("turn", view.turn)
        if view.turn > 6:
            raise RuntimeError("enough")
        return options[0]

"""A whole bot. Start `defilade arena DM-Cloisters`, or a real server, then run this file."""

import sys

import defilade


class Collector(defilade.Bot):
    def think(self):
        self.choose_weapon()
        self.shoot(self.enemies[0] if self.enemies else None)
        if not self.is_travelling:
            self.go_to(self.random.choice(self.pickups))


if __name__ == "__main__":
    defilade.play(Collector(), server=sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1")

"""The first bot runs the flag, and its team-mates stay with it and fight.

defilade match CTF-Bastions --mode ctf --a-bot examples/escort.py --b-bot stock
"""

import math

import defilade


class Escort(defilade.Bot):
    def on_start(self):
        if self.number == 0:
            self.shared["runner"] = self.id

    def think(self):
        enemy = min(self.enemies, key=self.distance_to, default=None)
        self.choose_weapon(self.distance_to(enemy) if enemy else 800)
        self.shoot(enemy)
        if self.is_trapped:
            self.respawn()
        ours, theirs = self.flags[self.team], self.flags[1 - self.team]
        leader = theirs.holder or self.shared.get("runner", self.id)
        if self.has_flag:
            self.go_to(ours.home)
        elif ours.state != "home" and ours.position:
            self.go_to(ours)
        elif leader != self.id:
            self.follow(leader)
        else:
            self.go_to(theirs.position or theirs.home)

    def distance_to(self, enemy):
        return math.dist(self.position, enemy.position)


if __name__ == "__main__":
    defilade.play(Escort(), Escort(), Escort(), team=0)

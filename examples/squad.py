"""Three bots that attack a post from different sides, and all at once.

defilade match DM-Cloisters --mode assault --a-bot examples/squad.py
"""

import math

import defilade


class Raider(defilade.Bot):
    post = None  # The mode `assault` sets it. In any other game, the squad chooses a pickup.

    def think(self):
        post = self.post or self.shared.setdefault("post", self.random.choice(self.pickups))
        enemy = min(self.enemies, key=self.distance_to, default=None)
        self.choose_weapon(self.distance_to(enemy) if enemy else 800)
        self.shoot(enemy)
        if self.distance_to(enemy or post) > 600 or not (enemy or self.has_arrived):
            self.go_to(post, intent="fight", squad="raiders")
        elif not self.is_travelling:  # A bot that stands is hit twice as often.
            spots = self.find_places("hold", target=post, count=5).spots
            self.go_to(self.random.choice(spots) if spots else post)

    def distance_to(self, place):
        return math.dist(self.position, self.world.position_of(place))


if __name__ == "__main__":
    defilade.play(Raider(), Raider(), Raider(), team=0)

"""The tutorial's bot. It arms itself, runs the flag, and takes cover when it is hurt."""

import math

import defilade


class FlagRunner(defilade.Bot):
    hurt = defilade.Tunable(50, low=0, high=100)
    hides_until = 0.0

    def on_spawn(self):
        self.hides_until = 0.0

    def on_damage(self, amount, attacker):
        if self.health - amount < self.hurt and not self.has_flag and self.time > self.hides_until:
            spots = self.find_places("cover").spots
            if spots:
                self.note("taking cover")
                self.go_to(spots[0], intent="escape")
                self.hides_until = self.time + spots[0].seconds + 1

    def think(self):
        enemy = min(self.enemies, key=self.distance_to, default=None)
        self.choose_weapon(self.distance_to(enemy) if enemy else 800)
        self.shoot(enemy)
        if self.is_trapped:
            self.respawn()
        if self.time < self.hides_until:
            return
        ours, theirs = self.flags[self.team], self.flags[1 - self.team]
        health = [pickup for pickup in self.pickups if pickup.kind == "health"]
        guns = [pickup for pickup in self.pickups if pickup.kind == "weapon"]
        if ours.state != "home" and ours.position:
            self.head_for(ours, "after our flag")
        elif self.has_flag:
            self.head_for(ours.home, "running home")
        elif self.health < self.hurt and health:
            self.head_for(health, "healing")
        elif len(self.weapons) <= 2 and guns:  # Everyone starts with two.
            self.head_for(guns, "arming")
        else:
            self.head_for(theirs.position or theirs.home, "attacking")

    def head_for(self, goal, why):
        self.note(why)
        self.go_to(goal)

    def distance_to(self, enemy):
        return math.dist(self.position, enemy.position)


if __name__ == "__main__":
    print(defilade.play(FlagRunner(), FlagRunner(), matches=1))

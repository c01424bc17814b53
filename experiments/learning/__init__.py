"""What a learner sees and does, and the bot that plays a policy. None of it needs the extra `rl`.

`defilade.env` puts Gymnasium's and PettingZoo's interfaces on top.
"""

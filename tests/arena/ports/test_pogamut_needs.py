"""What Pogamut's own client relies on, beyond the lines that it writes."""

from dataclasses import replace

import pytest
from msgspec import structs

from defilade.planner.maps.graph import WaypointKind
from tests.arena.wire import Table
from tests.support import built_in, drawn_map, on_links


def test_every_pickup_class_and_all_starting_weapons_are_described():
    pickups = {"A": "XWeapons.FlakCannonPickup", "B": "XPickups.ShieldPack", "C": "Mod.Trinket"}
    line = Table(drawn_map("A.B.C", "A-B-C", pickups)).connect()
    line.say("READY")
    classes = line.all("ITC")
    assert [(c.pickup_type, c.item_category) for c in classes] == [
        ("XWeapons.ShieldGunPickup", "Weapon"),
        ("XWeapons.AssaultRiflePickup", "Weapon"),
        ("XWeapons.Transpickup", "Weapon"),
        ("XWeapons.FlakCannonPickup", "Weapon"),
        ("XPickups.ShieldPack", "Shield"),
        ("Mod.Trinket", "Other"),
    ]
    assert classes[2].pri_ammo_type is None  # TransFire has no AmmoClass.
    flak = classes[3]
    assert (flak.inventory_type, flak.pri_ammo_type) == ("XWeapons.FlakCannon", "XWeapons.FlakAmmo")
    assert (flak.pri_initial_amount, flak.pri_max_amount) == (15, 35)


def test_a_carried_weapons_id_ends_in_its_bare_class_name():
    line = Table(drawn_map("A.B", "A-B")).join("A")
    assert [added.id for added in line.all("AIN")] == ["DM-Test.ShieldGun", "DM-Test.AssaultRifle"]


def test_a_lift_that_the_sources_lack_has_a_mover_and_rises_when_stood_on():
    graph = built_in().graph
    waypoints = tuple(structs.replace(waypoint, mover=None) for waypoint in graph.waypoints)
    world = replace(on_links(built_in()), graph=replace(graph, waypoints=waypoints, movers=()))
    table = Table(world)
    line = table.connect()
    line.say("READY")
    (mover,) = line.all("MOV")
    line.say("GETNAVS")
    nodes = line.all("NAV")
    (center,) = (node for node in nodes if node.lift_center)
    assert [node.mover for node in nodes if node.lift_exit] == [mover.id] * 2
    assert (center.mover, mover.nav_point_marker) == (mover.id, center.id)

    rider = table.join(center.id)
    table.wait(3)
    top = max(graph.waypoints[i].position[2] for i in graph.of_kind(WaypointKind.LIFT_EXIT))
    assert rider.position()[2] == pytest.approx(top)

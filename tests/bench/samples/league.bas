' Play seasons of a football league, and move each club's rating with its results.
OPTION EXTENDED
TYPE club
  rating, points, scored, conceded, titles
END TYPE
DIM SHARED seed
DIM team(1 TO 16) AS club
seed = 1
FOR i = 1 TO 16: team(i).rating = 1400 + 10 * i: NEXT i
FOR season = 1 TO 2000
  FOR i = 1 TO 16: team(i).points = 0: team(i).scored = 0: team(i).conceded = 0: NEXT i
  FOR i = 1 TO 16
    FOR j = 1 TO 16
      IF i <> j THEN fixture team(i), team(j)
    NEXT j
  NEXT i
  best = 1
  FOR i = 2 TO 16
    IF standing(team(i)) > standing(team(best)) THEN best = i
  NEXT i
  team(best).titles = team(best).titles + 1: total = total + team(best).points
NEXT season
PRINT total; team(1).titles; team(16).titles; team(8).rating
SUB fixture(host AS club, guest AS club)
  edge = (host.rating - guest.rating) \ 40
  FOR attack = 1 TO 6
    seed = seed * 16807 MOD 2147483647
    IF seed MOD 100 < 25 + edge THEN h = h + 1
    IF seed MOD 100 >= 80 + edge THEN g = g + 1
  NEXT attack
  enter host, h, g: enter guest, g, h
END SUB
SUB enter(side AS club, ours, theirs)
  side.scored = side.scored + ours: side.conceded = side.conceded + theirs
  side.points = side.points + 1 + SGN(ours - theirs)
  side.rating = side.rating + 4 * (ours - theirs) + (1500 - side.rating) \ 20
END SUB
FUNCTION standing(side AS club)
  RETURN side.points * 1000 + side.scored - side.conceded
END FUNCTION

OPTION EXTENDED
OPTION EXPLICIT
' Invaders: shoot the fleet before it lands. Places are in pixels, and times are in frames.

INCLUDE "champion.bas"

CONST RATE = 30                      ' frames in a second
CONST WIDE = 80, GROUND = 47
CONST RANKS = 4, COLUMNS = 7, FLEET = RANKS * COLUMNS
CONST ALIEN_WIDE = 5, ALIEN_HIGH = 4
CONST SHIP_Y = 44, SHIP_WIDE = 7, SHIP_PICTURE$ = "...F.../.##F##./#######"
CONST SHIELD_Y = 37, SHIELD_WIDE = 9, SHIELD_PICTURE$ = ".#######./#########/#########/###...###"
CONST SAUCER_Y = 2, SAUCER_WIDE = 7, SAUCER_PICTURE$ = "..CCC../CECECEC/.C...C."
CONST SHIELDS = 4, BOMBS = 5, SPARKS = 48
CONST BLACK = 0, GREEN = 2, BROWN = 6, GREY = 7, CYAN = 11, RED = 12, YELLOW = 14, WHITE = 15

TYPE Species
  pose$                              ' it changes between two pictures as it marches
  other_pose$
  ink
  points
END TYPE

' Anything that moves. A spark's life counts down, and any other's is TRUE or FALSE.
TYPE Mover
  x
  y
  dx
  dy
  ink
  life
END TYPE

DIM SHARED kinds(RANKS - 1) AS Species, aliens(FLEET - 1) AS Mover
DIM SHARED ship AS Mover, shot AS Mover, saucer AS Mover
DIM SHARED bomb(BOMBS - 1) AS Mover, spark(SPARKS - 1) AS Mover, next_spark
DIM SHARED shield$(SHIELDS - 1)      ' each is a picture, from which hits take pixels
DIM SHARED best AS Champion, score, lives, wave
DIM SHARED survivors, heading, steps, rest    ' the fleet rests between its steps

IF SCREENWIDTH < WIDE OR 2 * SCREENHEIGHT <= GROUND THEN
  PRINT "Invaders needs 80 columns and 24 rows."
  END 1
END IF
CURSOR OFF
FOR rank = 0 TO RANKS - 1
  READ kinds(rank).pose$, kinds(rank).other_pose$, kinds(rank).ink, kinds(rank).points
NEXT rank
DATA "..#../.###./#.#.#/.#.#.", "..#../.###./#.#.#/#...#", 13, 40
DATA "#...#/.###./#.#.#/#####", ".#.#./.###./#.#.#/.###.", 9, 30
DATA ".###./#.#.#/#####/#.#.#", ".###./#.#.#/#####/.#.#.", 10, 20
DATA "#####/#.#.#/.###./##.##", "#####/#.#.#/.###./.#.#.", 14, 10
load_champion best
show_title
DO WHILE wants_to_play()
  play_game
  end_game
LOOP
END

' ---- The course of a game

SUB play_game
  score = 0: lives = 3: wave = 0
  DO WHILE lives > 0
    IF wave = 0 OR survivors = 0 THEN start_wave
    IF KEYDOWN("q") THEN EXIT DO
    IF KEYDOWN("p") THEN announce 12, "PAUSED: press Space": IF NOT wants_to_play() THEN EXIT DO
    steer
    march
    fly_saucer
    draw
    ' Shots and bombs find what they hit by looking at the screen, so they move after it is drawn.
    fly_shot
    FOR i = 0 TO BOMBS - 1: drop bomb(i): NEXT i
    FRAME RATE
    IF NOT ship.life THEN lose_ship
  LOOP
END SUB

SUB start_wave
  wave = wave + 1
  FOR i = 0 TO FLEET - 1
    place aliens(i), 4 + 8 * (i MOD COLUMNS), 4 + 2 * MIN(wave, 5) + 5 * (i \ COLUMNS), 0, 0
  NEXT i
  survivors = FLEET: heading = 1: rest = 0
  FOR i = 0 TO SHIELDS - 1: shield$(i) = SHIELD_PICTURE$: NEXT i
  saucer.life = FALSE
  new_ship
  PLAY "T200 L16 O2 C E G > C8"
  linger 1, "WAVE" + STR$(wave)
END SUB

SUB new_ship
  place ship, (WIDE - SHIP_WIDE) \ 2, SHIP_Y, 0, 0
  shot.life = FALSE
  FOR i = 0 TO BOMBS - 1: bomb(i).life = FALSE: NEXT i
END SUB

SUB lose_ship
  lives = lives - 1
  burst ship.x + SHIP_WIDE / 2, SHIP_Y, YELLOW, 30
  PLAY "T255 L32 O1 B A G F E D C < B A G F E D C8"
  linger 1.5, ""
  IF lives > 0 THEN new_ship
END SUB

' Everything stands still but the sparks.
SUB linger(seconds, message$)
  FOR i = 1 TO seconds * RATE
    draw
    IF message$ <> "" THEN announce 17, message$
    FRAME RATE
  NEXT i
END SUB

SUB end_game
  DIM failure$
  linger 1, "GAME OVER"
  IF score > best.score THEN
    announce 12, "The best score yet! Your name:            "
    CLEAR KEYS: LOCATE 12, 51: LINE INPUT best.name$
    best.name$ = LEFT$(LTRIM$(best.name$), 10): best.score = score
    failure$ = save_champion$(best)
    linger 0.1, "GAME OVER"
    IF failure$ <> "" THEN announce 14, LEFT$(failure$, WIDE - 4)
  END IF
  announce 12, "Space plays again, and Q quits"
END SUB

FUNCTION wants_to_play()
  DIM key$
  CLEAR KEYS
  DO
    key$ = LCASE$(INKEY$(-1))
  LOOP UNTIL key$ = " " OR key$ = "q"
  RETURN key$ = " "
END FUNCTION

' ---- Moving

SUB place(thing AS Mover, x, y, dx, dy)
  thing.x = x: thing.y = y: thing.dx = dx: thing.dy = dy: thing.life = TRUE
END SUB

' The ship starts slowly and gathers speed, so a short press aims finely.
SUB steer
  DIM way
  IF KEYDOWN("LEFT") OR KEYDOWN("a") THEN way = way - 1
  IF KEYDOWN("RIGHT") OR KEYDOWN("d") THEN way = way + 1
  IF KEYDOWN("DOWN") OR KEYDOWN("s") THEN way = 0
  IF way = SGN(ship.dx) THEN ship.dx = way * MIN(ABS(ship.dx) + 0.03, 1.2) ELSE ship.dx = way * 0.3
  ship.x = MAX(0, MIN(ship.x + ship.dx, WIDE - SHIP_WIDE))
  IF KEYDOWN("SPACE") AND NOT shot.life THEN
    place shot, INT(ship.x) + SHIP_WIDE \ 2, SHIP_Y, 0, -1
    PLAY "T255 L64 O4 G E C"
  END IF
END SUB

' The fleet steps sideways, or down at an edge. The fewer are left, the less it rests.
SUB march
  DIM turns
  rest = rest - 1
  IF rest > 0 THEN EXIT SUB
  rest = 1 + survivors / (1.8 + 0.4 * wave): steps = steps + 1
  SOUND 110 - 9 * (steps MOD 4), 0.05
  FOR i = 0 TO FLEET - 1
    IF aliens(i).life AND NOT is_within(aliens(i).x + heading, 0, WIDE - ALIEN_WIDE + 1) THEN turns = TRUE
  NEXT i
  IF turns THEN heading = -heading
  FOR i = 0 TO FLEET - 1
    IF turns THEN aliens(i).y = aliens(i).y + 2 ELSE aliens(i).x = aliens(i).x + heading
    IF aliens(i).life AND aliens(i).y + ALIEN_HIGH > SHIELD_Y THEN ERASE shield$
    IF aliens(i).life AND aliens(i).y + ALIEN_HIGH > SHIP_Y THEN lives = 1: ship.life = FALSE
  NEXT i
END SUB

SUB fly_saucer
  IF saucer.life THEN
    saucer.x = saucer.x + saucer.dx
    saucer.life = is_within(saucer.x, 0, WIDE - SAUCER_WIDE + 1)
    IF RND < 0.3 THEN SOUND 700 + 200 * RND, 0.04
  ELSEIF RND < 1 / (20 * RATE) THEN
    IF heading < 0 THEN place saucer, 0, SAUCER_Y, 0.4, 0 ELSE place saucer, WIDE - SAUCER_WIDE, SAUCER_Y, -0.4, 0
  END IF
END SUB

' It moves one pixel at a time, so that it cannot jump over anything.
SUB fly_shot
  FOR pixel = 1 TO 2
    IF NOT shot.life THEN EXIT SUB
    shot.y = shot.y + shot.dy
    IF shot.y < SAUCER_Y THEN shot.life = FALSE
    IF POINT(shot.x, shot.y) = GREEN THEN chip_shield shot
    IF is_hit(saucer, SAUCER_WIDE, 3) THEN destroy saucer, RED, 50 * (2 + INT(RND * 5))
    FOR i = 0 TO FLEET - 1
      IF is_hit(aliens(i), ALIEN_WIDE, ALIEN_HIGH) THEN
        destroy aliens(i), kinds(i \ COLUMNS).ink, kinds(i \ COLUMNS).points
        survivors = survivors - 1
      END IF
    NEXT i
  NEXT pixel
  IF shot.life THEN LINE shot.x, shot.y, shot.x, shot.y + 1, WHITE
END SUB

' A bomb that is not falling may start, from the lowest alien of a column. Some are aimed.
SUB drop(missile AS Mover)
  DIM ahead, column
  IF missile.life THEN
    missile.y = missile.y + missile.dy
    ahead = POINT(missile.x, missile.y)
    IF ahead = GREEN THEN chip_shield missile
    IF missile.y >= SHIP_Y AND (ahead = CYAN OR ahead = WHITE) THEN ship.life = FALSE
    IF missile.y >= GROUND THEN missile.life = FALSE
    IF missile.life THEN LINE missile.x, missile.y - 1, missile.x, missile.y, RED
  ELSEIF RND < (3 + wave) / (20 * RATE) THEN
    IF RND < 0.6 THEN column = INT(RND * COLUMNS) ELSE column = ROUND((ship.x + 1 - aliens(0).x) / 8)
    FOR i = MAX(0, MIN(column, COLUMNS - 1)) TO FLEET - 1 STEP COLUMNS
      IF aliens(i).life THEN place missile, aliens(i).x + 2, aliens(i).y + ALIEN_HIGH, 0, MIN(0.4 + wave / 20, 1)
    NEXT i
  END IF
END SUB

' ---- Hitting

FUNCTION is_within(at, start, length)
  RETURN at >= start AND at < start + length
END FUNCTION

FUNCTION is_hit(target AS Mover, across, down)
  IF NOT (shot.life AND target.life) THEN RETURN FALSE
  RETURN is_within(shot.x, INT(target.x), across) AND is_within(shot.y, target.y, down)
END FUNCTION

SUB destroy(target AS Mover, ink, points)
  target.life = FALSE: shot.life = FALSE
  score = score + points
  burst shot.x, target.y + 1, ink, 8
  PLAY "T255 L64 O2 C < G E C"
END SUB

FUNCTION shield_x(which)
  RETURN 7 + 19 * which
END FUNCTION

' Clears the pixel that was hit, and those on either side of it.
SUB chip_shield(missile AS Mover)
  DIM column, row_start
  missile.life = FALSE
  row_start = INT(missile.y - SHIELD_Y) * (SHIELD_WIDE + 1) + 1
  FOR i = 0 TO SHIELDS - 1
    FOR aside = -1 TO 1
      column = missile.x - shield_x(i) + aside
      IF is_within(column, 0, SHIELD_WIDE) THEN MID$(shield$(i), row_start + column) = "."
    NEXT aside
  NEXT i
END SUB

' The newest sparks take the places of the oldest.
SUB burst(x, y, ink, count)
  FOR i = 1 TO count
    next_spark = (next_spark + 1) MOD SPARKS
    place spark(next_spark), x, y, RND - 0.5, RND - 0.7
    spark(next_spark).ink = ink: spark(next_spark).life = count + INT(RND * 5)
  NEXT i
END SUB

' ---- Drawing

SUB draw
  COLOR GREY, BLACK: CLS
  PRINT " Score"; score; TAB(18); "Wave"; wave; TAB(54); "Best"; MAX(best.score, score);
  IF score <= best.score THEN PRINT best.name$;
  COLOR CYAN: LOCATE 1, 37: PRINT STRING$(lives, "^ ");
  FOR i = 0 TO SPARKS - 1: draw_spark spark(i): NEXT i
  FOR i = 0 TO SHIELDS - 1: SPRITE shield_x(i), SHIELD_Y, shield$(i), GREEN: NEXT i
  FOR i = 0 TO FLEET - 1
    IF aliens(i).life THEN draw_alien aliens(i).x, aliens(i).y, kinds(i \ COLUMNS)
  NEXT i
  IF saucer.life THEN SPRITE saucer.x, saucer.y, SAUCER_PICTURE$
  IF ship.life THEN SPRITE ship.x, ship.y, SHIP_PICTURE$, CYAN
  BOX 0, GROUND, WIDE - 1, GROUND, BROWN
END SUB

SUB draw_alien(x, y, kind AS Species)
  IF steps MOD 2 THEN SPRITE x, y, kind.pose$, kind.ink ELSE SPRITE x, y, kind.other_pose$, kind.ink
END SUB

SUB draw_spark(it AS Mover)
  IF it.life <= 0 THEN EXIT SUB
  it.x = it.x + it.dx: it.y = it.y + it.dy: it.dy = it.dy + 0.03: it.life = it.life - 1
  IF it.x < WIDE AND is_within(it.y, SAUCER_Y, GROUND - SAUCER_Y) THEN PSET it.x, it.y, it.ink
END SUB

SUB announce(row, message$)
  COLOR YELLOW, BLACK: LOCATE row, (WIDE - LEN(message$)) \ 2: PRINT " "; message$; " ";
END SUB

SUB show_title
  COLOR GREY, BLACK: CLS
  announce 2, "I N V A D E R S"
  COLOR GREY
  SPRITE 30, 7, SAUCER_PICTURE$: LOCATE 5, 42: PRINT "100 or more";
  FOR rank = 0 TO RANKS - 1
    draw_alien 31, 12 + 6 * rank, kinds(rank)
    LOCATE 8 + 3 * rank, 42: PRINT kinds(rank).points; "points";
  NEXT rank
  announce 21, "Left and Right move, Down brakes, Space fires, P pauses, Q quits"
  announce 23, "Press Space to start"
END SUB

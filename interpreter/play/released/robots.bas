OPTION EXTENDED
' Robots: lure them into each other before they reach you.
' The rules are in the manual at the end, which `--manual` prints.

CONST VERSION$ = "1.0"
CONST TRUE = -1, FALSE = 0

' The screen. A cell of the field goes by its row and column on the screen.
CONST NEEDED_WIDTH = 80, NEEDED_HEIGHT = 24
CONST TOP = 2, BOTTOM = 23, LEFTMOST = 2, RIGHTMOST = 60, PANEL = 63
CONST BOX_WIDTH = 53, BOX_HEIGHT = 20
CONST PLAIN = -1, GREEN = 2, CYAN = 3, RED = 4, MAGENTA = 5, YELLOW = 6, GREY = 8
CONST BRIGHT = 8                     ' added to a colour
CONST STEP_TIME = 0.03, PILOT_TIME = 0.1, PAUSE_TIME = 0.8

' The rules.
CONST FIRST_ROBOTS = 10, USUAL_INCREMENT = 10, MAX_INCREMENT = 300, MAX_ROBOTS = 1000
CONST FULL_LEVEL = 4, ZEKTOR_LEVEL = 10
CONST ROBOT_POINTS = 10, ADVANCE_POINTS = 600, ZEKTOR_POINTS = 1000
CONST ZEKTOR_LIVES = 4, GUARDS = 10, GUARD_DISTANCE = 8

' How the level stands.
CONST PLAYING = 0, CLEARED = 1, CAUGHT = 2, WON = 3, RESIGNED = 4

' The keys of the nine moves, read like a 3x3 grid with the player in the middle.
CONST MOVES$ = "ykuh.lbjn", RUNS$ = "YKUH>LBJN", STAY = 5
CONST PATTERN$ = "YHBJNLUK", DIGITS$ = "0123456789", ENDLESS = 1E9, MAX_COUNT = 9999
CONST CTRL_L$ = CHR$(12), ESCAPE$ = CHR$(27)

' The score file.
CONST SCORES_EACH = 5, SCORES_SHOWN = 10, MAX_LINES = 10000, NOT_FOUND = 53
CONST SEPARATOR$ = CHR$(9)

DIM robot_row(MAX_ROBOTS), robot_col(MAX_ROBOTS)   ' Zektor, while he lives, is robot 1
DIM crowd(BOTTOM + 2, RIGHTMOST + 2)               ' how many robots are in a cell
DIM junk(BOTTOM + 2, RIGHTMOST + 2)                ' whether a heap is
DIM entry$(MAX_LINES + 1), entry_uid(MAX_LINES + 1), entry_score(MAX_LINES + 1)
DIM damaged$(MAX_LINES), box$(BOX_HEIGHT)

DEF FNbetween(low, high) = low + INT(RND(1) * (high - low + 1))
DEF FNtext$(n) = MID$(STR$(n), 2)
DEF FNright$(n, size) = MID$(STRING$(size, " "), LEN(STR$(n)) + 1) + STR$(n)
DEF FNdown(way) = INT((way - 1) / 3) - 1
DEF FNacross(way) = (way - 1) MOD 3 - 1
DEF FNinside(r, c) = r >= TOP AND r <= BOTTOM AND c >= LEFTMOST AND c <= RIGHTMOST
DEF FNnear(r, c, reach) = ABS(r - my_row) <= reach AND ABS(c - my_col) <= reach
DEF FNopen(r, c) = FNinside(r, c) AND NOT junk(r, c)
DEF FNbeside(r, c) = crowd(r, c - 1) + crowd(r, c) + crowd(r, c + 1)
DEF FNsafe(r, c) = FNopen(r, c) AND FNbeside(r - 1, c) + FNbeside(r, c) + FNbeside(r + 1, c) = 0
DEF FNcan_go(way) = FNsafe(my_row + FNdown(way), my_col + FNacross(way))
DEF FNcramped = SCREENWIDTH < NEEDED_WIDTH OR SCREENHEIGHT < NEEDED_HEIGHT

GOSUB read_options
IF scores_only THEN GOSUB print_scores: END -(trouble$ <> "")
IF FNcramped THEN GOSUB ask_for_room: END 1
CURSOR OFF
again = TRUE
WHILE again
  GOSUB play_game
  GOSUB finish_game
WEND
GOSUB draw
END

' ======================================== A game ========================================

' Plays level after level, until the player is caught, wins or quits.
play_game:
  score = 0: box_lines = 0: prompt$ = ""
  level = first_level
  GOSUB play_level
  WHILE state = CLEARED
    note$ = "Level cleared!"
    GOSUB pause
    level = level + 1
    GOSUB play_level
  WEND
  RETURN

' Plays one level to its end, which it leaves in `state`.
play_level:
  GOSUB lay_out_level
  WHILE state = PLAYING
    GOSUB look_for_escape
    IF trapped AND auto_teleport THEN
      key$ = "t": count = 0
      IF NOT jump THEN note$ = "Teleporting...": GOSUB draw: SLEEP PILOT_TIME
    ELSEIF piloted THEN
      GOSUB read_pilot
    ELSE
      GOSUB read_player
    END IF
    GOSUB obey
  WEND
  IF advanced AND level = first_level AND (state = CLEARED OR state = WON) THEN
    score = score + ADVANCE_POINTS
  END IF
  RETURN

' Empties the field, then scatters the player and the robots over it.
lay_out_level:
  FOR row = TOP TO BOTTOM
    FOR col = LEFTMOST TO RIGHTMOST
      crowd(row, col) = 0: junk(row, col) = FALSE
    NEXT col
  NEXT row
  my_row = FNbetween(TOP, BOTTOM): my_col = FNbetween(LEFTMOST, RIGHTMOST)
  robots = 0: lives = 0: note$ = ""
  IF level = ZEKTOR_LEVEL THEN
    lives = ZEKTOR_LIVES: note$ = "Zektor is here!"
    distance = GUARD_DISTANCE: GOSUB add_robot
  END IF
  growth = level - 1
  IF level > FULL_LEVEL THEN growth = FULL_LEVEL - 1
  distance = 1                       ' so that no level starts in a trap
  FOR i = 1 TO FIRST_ROBOTS + growth * increment
    GOSUB add_robot
  NEXT i
  state = PLAYING: count = 0: piloted = (pilot$ <> "")
  GOSUB wind_clock
  RETURN

' Puts a new robot more than `distance` cells from the player.
add_robot:
  GOSUB pick_free_cell
  robots = robots + 1
  robot_row(robots) = row: robot_col(robots) = col: crowd(row, col) = 1
  RETURN

' Sets `row` and `col` to a random empty cell more than `distance` cells from the player.
pick_free_cell:
  row = my_row: col = my_col
  WHILE FNnear(row, col, distance) OR crowd(row, col) > 0 OR junk(row, col)
    row = FNbetween(TOP, BOTTOM): col = FNbetween(LEFTMOST, RIGHTMOST)
  WEND
  RETURN

' Sets `trapped` if none of the nine moves is safe.
look_for_escape:
  trapped = TRUE
  FOR way = 1 TO 9
    IF FNcan_go(way) THEN trapped = FALSE
  NEXT way
  RETURN

' Shows how the game ended, saves the score, and sets `again`.
finish_game:
  count = 0: piloted = FALSE: again = FALSE
  IF state = CAUGHT THEN note$ = "They got you!": BEEP: GOSUB pause
  IF state = WON THEN GOSUB celebrate
  IF score > 0 AND NOT practice THEN GOSUB save_score: GOSUB box_scores
  IF state = RESIGNED THEN RETURN
  prompt$ = "Another game?"
  GOSUB ask
  again = yes
  RETURN

' ======================================= Commands =======================================

' Waits for the player's `key$`, which is "" if the robots' time comes first.
read_player:
  IF trapped AND note$ = "" THEN note$ = "Trapped! t or w"
  GOSUB draw
  key$ = ""
  IF pace = 0 THEN
    key$ = INKEY$(-1)
  ELSE
    patience = deadline - TIMER
    IF patience > 0.001 THEN key$ = INKEY$(patience)
  END IF
  IF FNcramped THEN key$ = CTRL_L$   ' no move counts while part of the field is hidden
  IF key$ = "LEFT" THEN key$ = "h"
  IF key$ = "DOWN" THEN key$ = "j"
  IF key$ = "UP" THEN key$ = "k"
  IF key$ = "RIGHT" THEN key$ = "l"
  IF key$ = " " THEN key$ = "."
  RETURN

' Chooses `key$` in an automatic mode, where the only key that counts is q.
read_pilot:
  note$ = "Autopilot"
  GOSUB draw
  key$ = INKEY$(PILOT_TIME)
  IF key$ = "q" THEN RETURN
  FOR attempt = 1 TO LEN(pilot$)
    pilot_place = pilot_place MOD LEN(pilot$) + 1
    key$ = MID$(pilot$, pilot_place, 1)
    IF FNcan_go(INSTR(RUNS$, key$)) THEN RETURN
  NEXT attempt
  ' None of its commands is safe, and it must not stall.
  IF FNcan_go(STAY) THEN key$ = "." ELSE key$ = "t"
  RETURN

' Carries out `key$`. Ctrl-L needs nothing here: the screen is drawn before every key.
obey:
  IF key$ = CTRL_L$ THEN count = 0: RETURN
  note$ = ""
  IF key$ = "" THEN GOSUB move_robots: RETURN
  IF INSTR(DIGITS$, key$) THEN
    count = count * 10 + VAL(key$)
    IF count > MAX_COUNT THEN count = MAX_COUNT
    RETURN
  END IF
  times = count: count = 0
  IF times = 0 THEN times = 1
  IF INSTR(MOVES$, key$) THEN
    heading = INSTR(MOVES$, key$): GOSUB walk
  ELSEIF INSTR(RUNS$, key$) THEN
    heading = INSTR(RUNS$, key$): times = ENDLESS: GOSUB walk
  ELSEIF key$ = "t" THEN
    GOSUB teleport
  ELSEIF key$ = "w" THEN
    GOSUB wait_it_out
  ELSEIF key$ = "q" THEN
    GOSUB offer_to_quit
  END IF
  RETURN

' Takes up to `times` steps toward `heading`, for as long as they are safe.
walk:
  IF NOT FNcan_go(heading) THEN
    note$ = "Too dangerous"
    IF NOT FNopen(my_row + FNdown(heading), my_col + FNacross(heading)) THEN note$ = "Blocked"
  END IF
  WHILE times > 0 AND state = PLAYING AND FNcan_go(heading)
    my_row = my_row + FNdown(heading): my_col = my_col + FNacross(heading)
    GOSUB take_turn
  WEND
  RETURN

' Jumps to a random free cell, `times` times, safe or not.
teleport:
  WHILE times > 0 AND state = PLAYING
    distance = 0: GOSUB pick_free_cell
    my_row = row: my_col = col
    GOSUB take_turn
  WEND
  RETURN

' Stands still to the end. A survivor gets a point for each robot that died meanwhile.
wait_it_out:
  wrecks = 0: times = ENDLESS
  WHILE state = PLAYING
    GOSUB take_turn
  WEND
  IF state <> CAUGHT THEN score = score + wrecks
  RETURN

' Ends the game if the player means it. In real time, the robots wait for the answer.
offer_to_quit:
  prompt$ = "Really quit?"
  GOSUB ask
  IF yes THEN state = RESIGNED ELSE prompt$ = ""
  GOSUB wind_clock
  RETURN

' Shows `prompt$` until it is answered, and sets `yes`.
ask:
  answer$ = ""
  WHILE answer$ <> "y" AND answer$ <> "n"
    GOSUB draw
    answer$ = LCASE$(INKEY$(-1))
    IF answer$ = ESCAPE$ OR (answer$ = "q" AND state <> PLAYING) THEN answer$ = "n"
  WEND
  yes = (answer$ = "y")
  prompt$ = prompt$ + " " + answer$
  RETURN

' ====================================== The robots ======================================

' Gives the robots their answer to one of a command's `times` steps, and shows it if more follow.
take_turn:
  times = times - 1
  GOSUB move_robots
  IF times > 0 AND NOT jump THEN GOSUB draw: SLEEP STEP_TIME
  RETURN

' Steps every robot toward the player, and settles what comes of it.
move_robots:
  FOR i = 1 TO robots
    row = robot_row(i): col = robot_col(i)
    crowd(row, col) = crowd(row, col) - 1
    row = row + SGN(my_row - row): col = col + SGN(my_col - col)
    crowd(row, col) = crowd(row, col) + 1
    robot_row(i) = row: robot_col(i) = col
  NEXT i
  GOSUB clear_wrecks
  IF crowd(my_row, my_col) > 0 THEN state = CAUGHT
  IF zektor_hit AND state = PLAYING THEN GOSUB wound_zektor
  IF robots = 0 AND state = PLAYING THEN state = CLEARED
  IF piloted AND robots = 1 AND state = PLAYING THEN
    piloted = FALSE: times = 0: note$ = "Over to you!"
  END IF
  GOSUB wind_clock
  RETURN

' Turns the robots that crashed into junk, closing up the list, and sets `zektor_hit`.
clear_wrecks:
  survivors = 0: zektor_hit = FALSE
  FOR i = 1 TO robots
    row = robot_row(i): col = robot_col(i)
    crashed = (junk(row, col) OR crowd(row, col) > 1) AND (row <> my_row OR col <> my_col)
    IF crashed THEN junk(row, col) = TRUE
    IF crashed AND i = 1 AND lives > 0 THEN zektor_hit = TRUE: crashed = FALSE
    IF crashed THEN
      crowd(row, col) = crowd(row, col) - 1
      score = score + ROBOT_POINTS: wrecks = wrecks + 1
    ELSE
      survivors = survivors + 1
      robot_row(survivors) = row: robot_col(survivors) = col
    END IF
  NEXT i
  robots = survivors
  RETURN

' Zektor flattens what he hit, loses a life, and falls back to call up guards.
' The guards also make sure that there is always something left for him to hit.
wound_zektor:
  lives = lives - 1
  IF lives = 0 THEN state = WON: score = score + ZEKTOR_POINTS: RETURN
  junk(robot_row(1), robot_col(1)) = FALSE: crowd(robot_row(1), robot_col(1)) = 0
  distance = GUARD_DISTANCE: GOSUB pick_free_cell
  robot_row(1) = row: robot_col(1) = col: crowd(row, col) = 1
  FOR i = 1 TO GUARDS
    GOSUB add_robot
  NEXT i
  note$ = "Zektor is hit!"
  RETURN

' In real time, gives the player `pace` seconds before the robots move by themselves.
wind_clock:
  IF pace > 0 THEN deadline = TIMER + pace
  RETURN

' ====================================== The screen ======================================

' Draws everything afresh. The interpreter sends only what changed, so nothing flickers.
draw:
  IF FNcramped THEN GOSUB wait_for_room
  COLOR: CLS
  GOSUB draw_field
  GOSUB draw_keys
  GOSUB draw_status
  IF box_lines > 0 THEN GOSUB draw_box
  RETURN

' Lets the player take in what just happened.
pause:
  GOSUB draw
  SLEEP PAUSE_TIME
  RETURN

' Holds the game, and drops its keys, until the window is large enough again.
wait_for_room:
  WHILE FNcramped
    COLOR: CLS: GOSUB ask_for_room
    PRINT "Enlarge it, or press Ctrl-C."
    WHILE INKEY$(0.5) <> "": WEND
  WEND
  GOSUB wind_clock
  RETURN

' Says that the terminal is too small.
ask_for_room:
  PRINT "The terminal is too small."
  PRINT "Robots needs "; FNtext$(NEEDED_WIDTH); "x"; FNtext$(NEEDED_HEIGHT);
  PRINT ", not "; FNtext$(SCREENWIDTH); "x"; FNtext$(SCREENHEIGHT); "."
  RETURN

' Draws the border and all that is inside it. Robots that could strike next stand out.
draw_field:
  edge$ = "+" + STRING$(RIGHTMOST - LEFTMOST + 1, "-") + "+"
  side$ = "|" + STRING$(RIGHTMOST - LEFTMOST + 1, " ") + "|"
  COLOR CYAN
  FOR row = TOP - 1 TO BOTTOM + 1
    CURSOR row, LEFTMOST - 1
    IF row < TOP OR row > BOTTOM THEN PRINT edge$; ELSE PRINT side$;
  NEXT row
  COLOR YELLOW
  FOR row = TOP TO BOTTOM
    FOR col = LEFTMOST TO RIGHTMOST
      IF junk(row, col) THEN CURSOR row, col: PRINT "*";
    NEXT col
  NEXT row
  FOR i = 1 TO robots
    IF FNnear(robot_row(i), robot_col(i), 1) THEN COLOR RED + BRIGHT ELSE COLOR PLAIN
    CURSOR robot_row(i), robot_col(i): PRINT "+";
  NEXT i
  REVERSE ON
  IF lives > 0 THEN COLOR MAGENTA + BRIGHT: CURSOR robot_row(1), robot_col(1): PRINT "Z";
  IF state = CAUGHT THEN COLOR RED + BRIGHT ELSE COLOR GREEN + BRIGHT
  CURSOR my_row, my_col: PRINT "@";
  REVERSE OFF
  RETURN

' Draws the keys and the legend. The key of each safe move is green.
draw_keys:
  COLOR CYAN + BRIGHT: CURSOR 1, PANEL: PRINT "R O B O T S";
  IF practice THEN COLOR GREY: CURSOR 2, PANEL: PRINT "(practice game)";
  COLOR PLAIN
  RESTORE panel_text
  FOR row = 3 TO 17
    READ text$
    CURSOR row, PANEL: PRINT text$;
  NEXT row
  FOR way = 1 TO 9
    IF state = PLAYING AND FNcan_go(way) THEN COLOR GREEN + BRIGHT ELSE COLOR GREY
    CURSOR 5 + 2 * FNdown(way), PANEL + 2 + 2 * FNacross(way): PRINT MID$(MOVES$, way, 1);
  NEXT way
  RETURN

' Draws the figures, the latest news, and the question or count in hand.
draw_status:
  COLOR PLAIN
  CURSOR 19, PANEL: PRINT "Level: "; FNtext$(level);
  CURSOR 20, PANEL: PRINT "Robots: "; FNtext$(robots);
  CURSOR 21, PANEL: PRINT "Score: "; FNtext$(score);
  IF lives > 0 THEN
    COLOR MAGENTA + BRIGHT: CURSOR 22, PANEL
    PRINT "Zektor: "; STRING$(lives, "#"); STRING$(ZEKTOR_LIVES - lives, "-");
  END IF
  COLOR YELLOW: CURSOR 23, PANEL: PRINT note$;
  COLOR PLAIN: CURSOR 24, PANEL
  IF count > 0 THEN PRINT "Count: "; FNtext$(count);
  REVERSE ON: PRINT prompt$;: REVERSE OFF
  RETURN

' Draws the lines of box$() over the field, on the side away from the player.
draw_box:
  wide = 0
  FOR i = 1 TO box_lines
    IF LEN(box$(i)) > wide THEN wide = LEN(box$(i))
  NEXT i
  row = TOP + INT((BOX_HEIGHT - box_lines) / 2)
  IF my_col > (LEFTMOST + RIGHTMOST) / 2 THEN col = LEFTMOST + 1 ELSE col = RIGHTMOST - wide - 4
  CURSOR row, col: PRINT "."; STRING$(wide + 2, "-"); ".";
  FOR i = 1 TO box_lines
    CURSOR row + i, col: PRINT "| "; STRING$(wide, " "); " |";
    IF i = marked_line THEN REVERSE ON
    CURSOR row + i, col + 2: PRINT box$(i);
    REVERSE OFF
  NEXT i
  CURSOR row + box_lines + 1, col: PRINT "'"; STRING$(wide + 2, "-"); "'";
  RETURN

' Adds `text$` to the box, on as many lines as it takes.
add_to_box:
  WHILE text$ <> "" AND box_lines < BOX_HEIGHT
    cut = BOX_WIDTH
    IF LEN(text$) > BOX_WIDTH THEN
      FOR k = BOX_WIDTH - 20 TO BOX_WIDTH
        IF MID$(text$, k, 1) = " " THEN cut = k
      NEXT k
    END IF
    box_lines = box_lines + 1
    box$(box_lines) = LEFT$(text$, cut): text$ = MID$(text$, cut + 1)
  WEND
  RETURN

' The ending: a shock wave spreads from Zektor's wreck, and no robot outlasts it.
celebrate:
  blast_row = robot_row(1): blast_col = robot_col(1)
  FOR i = 1 TO robots
    junk(robot_row(i), robot_col(i)) = TRUE
  NEXT i
  robots = 0: note$ = "You win!"
  FOR radius = 1 TO 30
    GOSUB draw
    COLOR MAGENTA + BRIGHT
    FOR angle = 0 TO 6.28 STEP 0.1
      row = INT(blast_row + radius * SIN(angle) + 0.5)
      col = INT(blast_col + 2 * radius * COS(angle) + 0.5)
      IF FNinside(row, col) THEN CURSOR row, col: PRINT "#";
    NEXT angle
    SLEEP 2 * STEP_TIME
  NEXT radius
  marked_line = 0
  RESTORE ending_text
  READ text$
  WHILE text$ <> "END"
    GOSUB add_to_box
    READ text$
  WEND
  RETURN

' ==================================== The score file ====================================

' Adds the score to the file, and sets `rank` to its place (0 if none) and `trouble$`.
' The lock makes games that end together take turns, so that neither undoes the other.
save_score:
  rank = 0
  ON ERROR GOTO cannot_save
  LOCK score_file$
  GOSUB load_scores
  IF intact THEN GOSUB enter_score
  IF rank > 0 THEN
    ON ERROR GOTO cannot_save
    OPEN score_file$ FOR OUTPUT AS #1
    FOR i = 1 TO entries: PRINT #1, entry$(i): NEXT i
    FOR i = 1 TO damaged: PRINT #1, damaged$(i): NEXT i
    CLOSE #1
  END IF
  IF NOT intact THEN trouble$ = "Your score was not saved. " + trouble$
  UNLOCK
  RETURN
cannot_save:
  rank = 0: trouble$ = "Your score was not saved: " + ERR$
  UNLOCK
  RETURN

' Reads the file into entry$(), best first, and what it cannot understand into damaged$().
' Sets `trouble$`, and `intact` if writing those two back would lose nothing.
load_scores:
  entries = 0: damaged = 0: lines = 0: trouble$ = "": intact = FALSE
  ON ERROR GOTO cannot_load
  OPEN score_file$ FOR INPUT AS #1
  WHILE NOT EOF(1) AND lines < MAX_LINES
    LINE INPUT #1, record$
    lines = lines + 1
    IF record$ <> "" THEN GOSUB take_record
  WEND
  IF NOT EOF(1) THEN
    trouble$ = "The score file has over " + FNtext$(MAX_LINES) + " lines."
  ELSE
    ' A file with no good line may not be a score file at all.
    intact = (entries > 0 OR damaged = 0)
  END IF
  CLOSE #1
  RETURN
cannot_load:
  IF ERR = NOT_FOUND THEN intact = TRUE ELSE trouble$ = "Score file: " + ERR$
  RETURN

' Files `record$` as an entry if it is uid, tab, score, tab, name, and as damaged if not.
take_record:
  GOSUB split_record
  IF sound THEN GOSUB insert_entry: RETURN
  damaged = damaged + 1: damaged$(damaged) = record$
  IF damaged = 1 THEN trouble$ = "Line " + FNtext$(lines) + " of the score file is damaged."
  RETURN

' Splits `record$` into `who`, `points` and `name$`, and sets `sound` if that went well.
split_record:
  sound = FALSE
  first_tab = INSTR(record$, SEPARATOR$)
  second_tab = INSTR(first_tab + 1, record$, SEPARATOR$)
  IF second_tab = 0 THEN RETURN
  number$ = LEFT$(record$, first_tab - 1): GOSUB check_number
  IF NOT whole THEN RETURN
  who = VAL(number$)
  number$ = MID$(record$, first_tab + 1, second_tab - first_tab - 1): GOSUB check_number
  IF NOT whole THEN RETURN
  points = VAL(number$)
  name$ = MID$(record$, second_tab + 1)
  sound = (INSTR(name$, SEPARATOR$) = 0)
  RETURN

' Puts `record$` in its `place` in the list: below all that have as many `points`.
insert_entry:
  entries = entries + 1: place = entries
  WHILE place > 1 AND entry_score(place - 1) < points
    entry$(place) = entry$(place - 1)
    entry_uid(place) = entry_uid(place - 1): entry_score(place) = entry_score(place - 1)
    place = place - 1
  WEND
  entry$(place) = record$: entry_uid(place) = who: entry_score(place) = points
  RETURN

' Enters this game in the list, keeps only the user's best five, and sets `rank`.
enter_score:
  name$ = USER$: GOSUB clean_name
  who = UID: points = score
  record$ = FNtext$(who) + SEPARATOR$ + FNtext$(points) + SEPARATOR$ + name$
  GOSUB insert_entry
  kept = 0: mine = 0
  FOR i = 1 TO entries
    IF entry_uid(i) = who THEN mine = mine + 1
    IF entry_uid(i) <> who OR mine <= SCORES_EACH THEN
      kept = kept + 1
      entry$(kept) = entry$(i)
      IF i = place THEN rank = kept
    END IF
  NEXT i
  entries = kept
  RETURN

' Makes `name$` one short field of plain text, with "?" for each control character.
clean_name:
  raw$ = LEFT$(name$, 32): name$ = ""
  FOR k = 1 TO LEN(raw$)
    code = ASC(MID$(raw$, k, 1))
    IF code < 32 OR (code >= 127 AND code < 160) THEN code = ASC("?")
    name$ = name$ + CHR$(code)
  NEXT k
  IF name$ = "" THEN name$ = "anonymous"
  RETURN

' Sets `text$` to entry number `shown`, laid out for reading.
format_entry:
  record$ = entry$(shown)
  GOSUB split_record
  GOSUB clean_name
  text$ = FNright$(shown, 3) + FNright$(points, 7) + "  " + name$
  RETURN

' Puts in the box the top of the list, if this game made it, and any trouble with the file.
box_scores:
  marked_line = 0
  IF rank > 0 THEN
    text$ = "Best scores": GOSUB add_to_box
    FOR shown = 1 TO entries
      IF shown <= SCORES_SHOWN OR shown = rank THEN
        GOSUB format_entry
        IF shown = rank THEN text$ = text$ + " <- new": marked_line = box_lines + 1
        GOSUB add_to_box
      END IF
    NEXT shown
  END IF
  text$ = trouble$: GOSUB add_to_box
  RETURN

' Prints the whole list, for -s.
print_scores:
  GOSUB load_scores
  IF entries > 0 THEN PRINT "Best scores"
  FOR shown = 1 TO entries
    GOSUB format_entry
    PRINT text$
  NEXT shown
  IF trouble$ <> "" THEN PRINT trouble$
  IF trouble$ = "" AND entries = 0 THEN PRINT "No scores yet."
  RETURN

' =================================== The command line ===================================

' Turns the arguments into settings, or ends the program if they ask only for words.
read_options:
  first_level = 1: increment = USUAL_INCREMENT: pace = 0
  argument = 0: options_ended = FALSE
  WHILE argument < ARGC
    argument = argument + 1: word$ = ARG$(argument)
    IF options_ended OR LEFT$(word$, 1) <> "-" OR word$ = "-" THEN
      IF word$ = "" OR score_file$ <> "" THEN problem$ = "name one score file": GOTO bad_usage
      score_file$ = word$
    ELSEIF word$ = "--" THEN
      options_ended = TRUE
    ELSEIF word$ = "--help" THEN
      GOTO show_help
    ELSEIF word$ = "--version" THEN
      GOTO show_version
    ELSEIF word$ = "--manual" THEN
      GOTO show_manual
    ELSEIF LEFT$(word$, 2) = "--" THEN
      problem$ = "unknown option " + word$: GOTO bad_usage
    ELSE
      cluster$ = MID$(word$, 2)
      WHILE cluster$ <> "": GOSUB read_letter: WEND
    END IF
  WEND
  IF score_file$ = "" THEN score_file$ = "scores"
  IF RIGHT$("/" + score_file$, 13) = "/pattern_roll" THEN pilot$ = PATTERN$
  IF RIGHT$("/" + score_file$, 12) = "/stand_still" THEN pilot$ = ">"
  IF pilot$ <> "" THEN auto_teleport = TRUE
  practice = (advanced AND first_level < FULL_LEVEL) OR increment < USUAL_INCREMENT
  RETURN

' Takes one option off the front of `cluster$`, such as "jt" or "a10".
read_letter:
  letter$ = LEFT$(cluster$, 1): cluster$ = MID$(cluster$, 2)
  IF letter$ = "h" THEN
    GOTO show_help
  ELSEIF letter$ = "v" THEN
    GOTO show_version
  ELSEIF letter$ = "j" THEN
    jump = TRUE
  ELSEIF letter$ = "s" THEN
    scores_only = TRUE
  ELSEIF letter$ = "t" THEN
    auto_teleport = TRUE
  ELSEIF letter$ = "a" THEN
    usual$ = FNtext$(FULL_LEVEL): GOSUB read_number
    advanced = TRUE: first_level = value
    problem$ = "-a takes a level from 1 to " + FNtext$(ZEKTOR_LEVEL)
    IF NOT whole OR value < 1 OR value > ZEKTOR_LEVEL THEN GOTO bad_usage
  ELSEIF letter$ = "i" THEN
    usual$ = "": GOSUB read_number
    increment = value
    problem$ = "-i takes a whole number from 0 to " + FNtext$(MAX_INCREMENT)
    IF NOT whole OR value > MAX_INCREMENT THEN GOTO bad_usage
  ELSEIF letter$ = "r" THEN
    usual$ = "3": GOSUB read_number
    pace = value
    problem$ = "-r takes a time from 0.01 to 3600 seconds"
    IF value < 0.01 OR value > 3600 THEN GOTO bad_usage
  ELSE
    problem$ = "unknown option -" + letter$: GOTO bad_usage
  END IF
  RETURN

' Sets `value` to the number after an option: joined to it, the next argument, or `usual$`.
' It is 0, and not `whole`, if the number is malformed.
read_number:
  number$ = ""
  WHILE cluster$ <> "" AND INSTR(DIGITS$ + ".", LEFT$(cluster$, 1)) > 0
    number$ = number$ + LEFT$(cluster$, 1): cluster$ = MID$(cluster$, 2)
  WEND
  IF number$ = "" AND cluster$ = "" THEN
    number$ = ARG$(argument + 1): GOSUB check_number
    IF numeric THEN argument = argument + 1 ELSE number$ = ""
  END IF
  IF number$ = "" THEN number$ = usual$
  GOSUB check_number
  IF numeric AND dots <= 1 AND LEN(number$) <= 15 THEN value = VAL(number$) ELSE value = 0
  RETURN

' Sets `numeric` if `number$` is all digits and `dots`, and `whole` if it is 1 to 15 digits.
check_number:
  numeric = (number$ <> ""): dots = 0
  FOR k = 1 TO LEN(number$)
    IF MID$(number$, k, 1) = "." THEN dots = dots + 1
    IF INSTR(DIGITS$ + ".", MID$(number$, k, 1)) = 0 THEN numeric = FALSE
  NEXT k
  whole = numeric AND dots = 0 AND LEN(number$) <= 15
  RETURN

' These four end the program.
bad_usage:
  PRINT "robots: "; problem$
  RESTORE usage_text: GOSUB print_text
  END 2
show_version:
  PRINT "robots "; VERSION$
  END
show_help:
  RESTORE usage_text: GOSUB print_text: GOSUB print_text
  END
show_manual:
  RESTORE usage_text: GOSUB print_text: GOSUB print_text: GOSUB print_text
  END

' Prints the DATA up to the next "END".
print_text:
  READ text$
  WHILE text$ <> "END"
    PRINT text$
    READ text$
  WEND
  RETURN

' ======================================== Words =========================================

panel_text:
  DATA "y k u"
  DATA " \|/   Capitals"
  DATA "h-.-l  run as far"
  DATA " /|\   as is safe"
  DATA "b j n"
  DATA ""
  DATA ".  stay one turn"
  DATA ">  stay while safe"
  DATA "w  wait to the end"
  DATA "t  teleport"
  DATA "q  quit"
  DATA "^L redraw"
  DATA ""
  DATA "@ you   + robot"
  DATA "* junk  Z Zektor"

ending_text:
  DATA "ZEKTOR THE DESTROYER IS DESTROYED"
  DATA " "
  DATA "His last order dies on the air, and"
  DATA "every robot stops where it stands."
  DATA "You go into the scrap metal trade."
  DATA " "
  DATA "END"

usage_text:
  DATA "usage: robots -hjstv [-a [level]] [-i num] [-r [secs]] [scorefile]"
  DATA "END"
  DATA ""
  DATA "OPTIONS"
  DATA "  -a [level]  start higher (4), for 600 points if you finish that level"
  DATA "  -i num      add this many robots with each level (10)"
  DATA "  -j          jump: hide the steps of a run"
  DATA "  -r [secs]   real time: the robots wait only this long for you (3)"
  DATA "  -s          only show the scores"
  DATA "  -t          teleport when no safe move is left"
  DATA "  -h  this help     -v, --version  the version     --manual  the rules"
  DATA ""
  DATA "KEYS (a number before a command repeats it)"
  DATA "  h j k l     left, down, up, right; so do the arrows"
  DATA "  y u b n     up-left, up-right, down-left, down-right"
  DATA "  HJKLYUBN    run that way as far as is safe"
  DATA "  . or space  stay for one turn"
  DATA "  >           stay as long as is safe"
  DATA "  t           teleport to a random free cell, safe or not"
  DATA "  w           wait until you or they are all dead"
  DATA "  q           quit"
  DATA "  Ctrl-L      redraw"
  DATA "END"
  DATA ""
  DATA "THE GAME"
  DATA "  You (@) have no weapon. After each of your moves, every robot (+) takes"
  DATA "  one step straight at you, and one that reaches you kills you. Robots that"
  DATA "  run into each other or into junk (*) become junk, for 10 points each."
  DATA "  Wreck them all to clear the level. There are 10 on level 1, and more on"
  DATA "  each level up to the fourth."
  DATA ""
  DATA "  A move into a wall, junk or certain death is refused, and counts and runs"
  DATA "  stop short. The panel shows the safe moves in green. Only t and w take a"
  DATA "  risk. Survive a w, and each robot that died during it is worth 1 more."
  DATA ""
  DATA "ZEKTOR"
  DATA "  Zektor the Destroyer (Z) leads level 10. He survives three collisions:"
  DATA "  each time he flattens what he hit, falls back, and calls up ten guards."
  DATA "  The fourth destroys him, for 1000 points, and wins the game."
  DATA ""
  DATA "SCORES"
  DATA "  The score file keeps each user's best five, as lines of uid, score and"
  DATA "  name with tabs between. Unless you name one, it is in your data folder."
  DATA "  With -a below 4 or -i below 10, a game is practice and is not kept."
  DATA ""
  DATA "AUTOMATIC PLAY"
  DATA "  With a score file named pattern_roll, the game plays YHBJNLUK over and"
  DATA "  over; with stand_still, it plays >. Both teleport when they must, and"
  DATA "  leave the last robot of each level to you. q still quits."
  DATA "END"

OPTION EXTENDED
OPTION EXPLICIT
' Robots: lure them into each other before they reach you.
' The rules are in the manual at the end, which `--manual` prints.

CONST VERSION$ = "1.0"

' The screen. A cell of the field goes by its row and column on the screen.
CONST NEEDED_WIDTH = 80, NEEDED_HEIGHT = 24
CONST TOP = 2, BOTTOM = 23, LEFTMOST = 2, RIGHTMOST = 60, PANEL = 63
CONST FIELD_WIDTH = RIGHTMOST - LEFTMOST + 1, FIELD_HEIGHT = BOTTOM - TOP + 1
CONST BOX_WIDTH = 53, BOX_HEIGHT = 20
CONST PLAIN = -1, GREEN = 2, CYAN = 3, RED = 4, MAGENTA = 5, YELLOW = 6, GREY = 8
CONST BRIGHT = 8                     ' added to a colour
CONST STEP_TIME = 0.03, PILOT_TIME = 0.1, PAUSE_TIME = 0.8

' The rules. No robot starts in the nine cells around the player.
CONST FIRST_ROBOTS = 10, USUAL_INCREMENT = 10, MAX_INCREMENT = 300
CONST MAX_ROBOTS = FIELD_WIDTH * FIELD_HEIGHT - 9
CONST ADVANCE_LEVEL = 4, ZEKTOR_LEVEL = 10
CONST ROBOT_POINTS = 10, ADVANCE_POINTS = 600, ZEKTOR_POINTS = 1000
CONST ZEKTOR = 1                     ' while he lives, he is the first robot
CONST ZEKTOR_LIVES = 4, GUARDS = 10, GUARD_DISTANCE = 8
CONST ESCORT_LEVEL = 4               ' his escort is as large as this level

' How the level stands.
CONST PLAYING = 0, CLEARED = 1, CAUGHT = 2, WON = 3, RESIGNED = 4

' A way is one of the nine moves, numbered like a 3x3 grid with the player in the middle.
CONST MOVES$ = "ykuh.lbjn", RUNS$ = "YKUH>LBJN", STAY = 5
CONST ROLL$ = "YHBJNLUK", DIGITS$ = "0123456789", ENDLESS = 1E9, MAX_COUNT = 9999
CONST CTRL_L$ = CHR$(12), ESCAPE$ = CHR$(27)

' The score file.
CONST SCORES_EACH = 5, SCORES_SHOWN = 10, MAX_LINES = 10000, LONGEST_NAME = 32
CONST SEPARATOR$ = CHR$(9), NOT_FOUND = 53

TYPE cell: row, col: END TYPE
TYPE score_entry: text$, points: END TYPE   ' a line of the score file

' What the command line asks for.
DIM SHARED first_level, advanced, increment, jump, auto_teleport, scores_only, score_file$
DIM SHARED pace                      ' in real time, the seconds that the robots wait
DIM SHARED pilot$                    ' the keys that the autopilot plays, if there is one

' The game.
DIM SHARED level, state, score, wrecks, me AS cell, lives_left
DIM SHARED robots, robot_at(MAX_ROBOTS) AS cell
DIM SHARED crowd(BOTTOM + 2, RIGHTMOST + 2)        ' how many robots are in a cell
DIM SHARED junk(BOTTOM + 2, RIGHTMOST + 2)         ' whether a heap is
DIM SHARED count                     ' the number typed before a command
DIM SHARED piloted                   ' whether the autopilot is playing
DIM pilot_place, deadline

' The words on the screen: news, a question, and a box over the field.
DIM SHARED note$, prompt$, box_lines, box$(BOX_HEIGHT), marked_line

' The score file's lines, best first; those that make no sense; and what is wrong with it.
DIM SHARED entries, entry(MAX_LINES + 1) AS score_entry
DIM SHARED damaged, damaged$(MAX_LINES), trouble$

read_options
IF scores_only THEN
  print_scores
  IF trouble$ = "" THEN END ELSE END 1
END IF
IF is_cramped() THEN ask_for_room: END 1
CURSOR OFF
DO
  play_game
  finish_game
LOOP WHILE state <> RESIGNED ANDALSO agrees("Another game?")
draw
END

' ======================================== A game ========================================

' Plays level after level, until the player is caught, wins or quits.
SUB play_game
  score = 0: prompt$ = "": box_lines = 0: marked_line = 0
  level = first_level
  DO
    play_level
    IF state <> CLEARED THEN EXIT DO
    announce "Level cleared!"
    CLEAR KEYS                       ' they were meant for the level that is over
    level = level + 1
  LOOP
END SUB

' Plays one level to its end, which it leaves in `state`.
SUB play_level
  lay_out_level
  DO WHILE state = PLAYING
    IF auto_teleport ANDALSO is_trapped() THEN
      IF NOT jump THEN note$ = "Teleporting...": draw: SLEEP PILOT_TIME
      count = 0
      obey "t"
    ELSEIF piloted THEN
      obey pilot_key$()
    ELSE
      obey player_key$()
    END IF
    IF pilot_is_done() THEN piloted = FALSE: note$ = "Over to you!"
  LOOP
  IF advanced AND level = first_level AND (state = CLEARED OR state = WON) THEN
    score = score + ADVANCE_POINTS
  END IF
END SUB

' Empties the field, then scatters the player and the robots over it.
SUB lay_out_level
  ERASE crowd, junk
  me.row = between(TOP, BOTTOM): me.col = between(LEFTMOST, RIGHTMOST)
  robots = 0: lives_left = 0: note$ = ""
  IF level = ZEKTOR_LEVEL THEN
    lives_left = ZEKTOR_LIVES: note$ = "Zektor is here!"
    add_robots 1, GUARD_DISTANCE
    add_robots robots_on(ESCORT_LEVEL), 1
  ELSE
    add_robots robots_on(level), 1
  END IF
  state = PLAYING: count = 0: piloted = (pilot$ <> "")
  wind_clock
END SUB

FUNCTION robots_on(which_level)
  RETURN MIN(FIRST_ROBOTS + (which_level - 1) * increment, MAX_ROBOTS)
END FUNCTION

' Shows how the game ended, and saves the score.
SUB finish_game
  count = 0: piloted = FALSE
  IF state = CAUGHT THEN BEEP: announce "They got you!"
  IF state = WON THEN celebrate
  IF score > 0 AND NOT is_practice() THEN box_scores save_score()
  CLEAR KEYS                         ' or a move, y or n, would answer the next question
END SUB

FUNCTION is_practice()
  RETURN (advanced AND first_level < ADVANCE_LEVEL) OR increment < USUAL_INCREMENT
END FUNCTION

' ======================================= The field ======================================

FUNCTION between(low, high)
  RETURN low + INT(RND * (high - low + 1))
END FUNCTION

' How far a way leads down and across: -1, 0 or 1.
FUNCTION down(way)
  RETURN (way - 1) \ 3 - 1
END FUNCTION

FUNCTION across(way)
  RETURN (way - 1) MOD 3 - 1
END FUNCTION

' How many steps a cell is from the player.
FUNCTION distance(row, col)
  RETURN MAX(ABS(row - me.row), ABS(col - me.col))
END FUNCTION

FUNCTION is_inside(row, col)
  RETURN row >= TOP AND row <= BOTTOM AND col >= LEFTMOST AND col <= RIGHTMOST
END FUNCTION

' Whether a cell is empty, and more than `gap` steps from the player.
FUNCTION is_free(row, col, gap)
  RETURN distance(row, col) > gap AND crowd(row, col) = 0 AND NOT junk(row, col)
END FUNCTION

' Makes `place` a random cell that is free.
SUB pick_free(place AS cell, gap)
  DIM picked AS cell
  DO
    picked.row = between(TOP, BOTTOM): picked.col = between(LEFTMOST, RIGHTMOST)
  LOOP UNTIL is_free(picked.row, picked.col, gap)
  place = picked
END SUB

FUNCTION is_blocked(row, col)
  RETURN NOT is_inside(row, col) ORELSE junk(row, col)
END FUNCTION

' Whether a robot could reach a cell in one step.
FUNCTION is_threatened(row, col)
  FOR way = 1 TO 9
    IF crowd(row + down(way), col + across(way)) > 0 THEN RETURN TRUE
  NEXT way
  RETURN FALSE
END FUNCTION

' Whether the player can take a step, and live.
FUNCTION is_safe(way)
  DIM row, col
  row = me.row + down(way): col = me.col + across(way)
  RETURN NOT is_blocked(row, col) ANDALSO NOT is_threatened(row, col)
END FUNCTION

FUNCTION is_trapped()
  FOR way = 1 TO 9
    IF is_safe(way) THEN RETURN FALSE
  NEXT way
  RETURN TRUE
END FUNCTION

' ======================================= Commands =======================================

' Waits for the player's key. It is "" if the robots' time comes first.
FUNCTION player_key$()
  SHARED deadline
  DIM key$, patience
  IF note$ = "" ANDALSO is_trapped() THEN note$ = "Trapped! t or w"
  draw
  IF pace = 0 THEN
    key$ = INKEY$(-1)
  ELSE
    patience = deadline - TIMER
    IF patience > 0.001 THEN key$ = INKEY$(patience)
  END IF
  IF is_cramped() THEN RETURN CTRL_L$   ' no move counts while part of the field is hidden
  SELECT CASE key$
    CASE "LEFT": RETURN "h"
    CASE "DOWN": RETURN "j"
    CASE "UP": RETURN "k"
    CASE "RIGHT": RETURN "l"
    CASE " ": RETURN "."
    CASE ELSE: RETURN key$
  END SELECT
END FUNCTION

' The autopilot's next safe key. Of the player's keys, it heeds only q.
FUNCTION pilot_key$()
  SHARED pilot_place
  DIM key$
  note$ = "Autopilot"
  draw
  IF INKEY$(PILOT_TIME) = "q" THEN RETURN "q"
  FOR attempt = 1 TO LEN(pilot$)
    pilot_place = pilot_place MOD LEN(pilot$) + 1
    key$ = MID$(pilot$, pilot_place, 1)
    IF is_safe(INSTR(RUNS$, key$)) THEN RETURN key$
  NEXT attempt
  ' None of its commands is safe, and it must not stall.
  IF is_safe(STAY) THEN RETURN "." ELSE RETURN "t"
END FUNCTION

' The autopilot leaves the last robot to the player.
FUNCTION pilot_is_done()
  RETURN piloted AND robots = 1 AND state = PLAYING
END FUNCTION

SUB obey(key$)
  DIM times
  ' Ctrl-L has nothing to draw, as the screen is drawn before every key.
  IF key$ = CTRL_L$ THEN count = 0: EXIT SUB
  note$ = ""
  IF key$ = "" THEN move_robots: EXIT SUB
  IF INSTR(DIGITS$, key$) THEN count = MIN(count * 10 + VAL(key$), MAX_COUNT): EXIT SUB
  times = MAX(count, 1): count = 0
  SELECT CASE key$
    CASE "y", "k", "u", "h", ".", "l", "b", "j", "n": walk INSTR(MOVES$, key$), times
    CASE "Y", "K", "U", "H", ">", "L", "B", "J", "N": walk INSTR(RUNS$, key$), ENDLESS
    CASE "t": teleport times
    CASE "w": wait_it_out
    CASE "q": offer_to_quit
  END SELECT
END SUB

' Takes up to so many steps one way, for as long as they are safe.
SUB walk(way, steps)
  IF is_blocked(me.row + down(way), me.col + across(way)) THEN
    note$ = "Blocked"
  ELSEIF NOT is_safe(way) THEN
    note$ = "Too dangerous"
  END IF
  FOR taken = 1 TO steps
    IF state <> PLAYING ORELSE NOT is_safe(way) THEN EXIT FOR
    me.row = me.row + down(way): me.col = me.col + across(way)
    move_robots
    IF pilot_is_done() THEN EXIT FOR
    IF taken < steps THEN show_step
  NEXT taken
END SUB

' Jumps to a random free cell, safe or not, so many times.
SUB teleport(times)
  FOR taken = 1 TO times
    IF state <> PLAYING THEN EXIT FOR
    pick_free me, 0
    move_robots
    IF taken < times THEN show_step
  NEXT taken
END SUB

' Stands still to the end. A survivor gets a point for each robot that died meanwhile.
SUB wait_it_out
  DIM wrecks_before
  wrecks_before = wrecks
  DO WHILE state = PLAYING
    move_robots
    show_step
  LOOP
  IF state <> CAUGHT THEN score = score + wrecks - wrecks_before
END SUB

' Ends the game if the player means it. In real time, the robots wait for the answer.
SUB offer_to_quit
  IF agrees("Really quit?") THEN state = RESIGNED ELSE prompt$ = ""
  wind_clock
END SUB

' Shows a question until it is answered, and is true for yes.
FUNCTION agrees(question$)
  DIM answer$
  prompt$ = question$
  DO
    draw
    answer$ = LCASE$(INKEY$(-1))
    IF answer$ = ESCAPE$ OR (answer$ = "q" AND state <> PLAYING) THEN answer$ = "n"
  LOOP UNTIL answer$ = "y" OR answer$ = "n"
  prompt$ = question$ + " " + answer$
  RETURN answer$ = "y"
END FUNCTION

' ====================================== The robots ======================================

SUB add_robots(how_many, gap)
  FOR added = 1 TO how_many
    robots = robots + 1
    place_robot robot_at(robots), gap
  NEXT added
END SUB

' Puts a robot in a random empty cell, more than `gap` steps from the player.
SUB place_robot(robot AS cell, gap)
  pick_free robot, gap
  crowd(robot.row, robot.col) = 1
END SUB

' Steps every robot toward the player, and settles what comes of it.
SUB move_robots
  DIM zektor_is_hit
  FOR robot = 1 TO robots: advance robot_at(robot): NEXT robot
  zektor_is_hit = lives_left > 0 ANDALSO has_crashed(robot_at(ZEKTOR))
  clear_wrecks
  IF crowd(me.row, me.col) > 0 THEN
    state = CAUGHT
  ELSEIF zektor_is_hit THEN
    wound_zektor
  ELSEIF robots = 0 THEN
    state = CLEARED
  END IF
  wind_clock
END SUB

SUB advance(robot AS cell)
  crowd(robot.row, robot.col) = crowd(robot.row, robot.col) - 1
  robot.row = robot.row + SGN(me.row - robot.row): robot.col = robot.col + SGN(me.col - robot.col)
  crowd(robot.row, robot.col) = crowd(robot.row, robot.col) + 1
END SUB

' Whether a robot has run into junk or another robot. Those that reach the player have not.
FUNCTION has_crashed(robot AS cell)
  IF distance(robot.row, robot.col) = 0 THEN RETURN FALSE
  RETURN junk(robot.row, robot.col) OR crowd(robot.row, robot.col) > 1
END FUNCTION

' Turns the robots that crashed into junk, and closes up the list. Zektor stays on it.
SUB clear_wrecks
  DIM at AS cell, crashed, survivors
  FOR robot = 1 TO robots
    at = robot_at(robot): crashed = has_crashed(at)
    IF crashed THEN junk(at.row, at.col) = TRUE
    IF crashed AND (robot <> ZEKTOR OR lives_left = 0) THEN
      crowd(at.row, at.col) = crowd(at.row, at.col) - 1
      score = score + ROBOT_POINTS: wrecks = wrecks + 1
    ELSE
      survivors = survivors + 1: robot_at(survivors) = at
    END IF
  NEXT robot
  robots = survivors
END SUB

' Zektor flattens what he hit, loses a life, and falls back to call up guards.
' The guards also make sure that there is always something left for him to hit.
SUB wound_zektor
  lives_left = lives_left - 1
  IF lives_left = 0 THEN state = WON: score = score + ZEKTOR_POINTS: EXIT SUB
  junk(robot_at(ZEKTOR).row, robot_at(ZEKTOR).col) = FALSE
  crowd(robot_at(ZEKTOR).row, robot_at(ZEKTOR).col) = 0
  place_robot robot_at(ZEKTOR), GUARD_DISTANCE
  add_robots GUARDS, GUARD_DISTANCE
  note$ = "Zektor is hit!"
END SUB

' In real time, gives the player `pace` seconds before the robots move by themselves.
SUB wind_clock
  SHARED deadline
  IF pace > 0 THEN deadline = TIMER + pace
END SUB

' ====================================== The screen ======================================

' Draws everything afresh. The interpreter sends only what changed, so nothing flickers.
SUB draw
  IF is_cramped() THEN wait_for_room
  COLOR: CLS
  draw_field
  draw_keys
  draw_status
  IF box_lines > 0 THEN draw_box
END SUB

SUB print_at(row, col, text$)
  CURSOR row, col: PRINT text$;
END SUB

' A number with no space before it.
FUNCTION numeral$(number)
  RETURN LTRIM$(STR$(number))
END FUNCTION

' Shows one step of a command that takes many.
SUB show_step
  IF NOT jump THEN draw: SLEEP STEP_TIME
END SUB

' Lets the player take in what just happened.
SUB announce(news$)
  note$ = news$
  draw
  SLEEP PAUSE_TIME
END SUB

FUNCTION is_cramped()
  RETURN SCREENWIDTH < NEEDED_WIDTH OR SCREENHEIGHT < NEEDED_HEIGHT
END FUNCTION

' Holds the game, and drops its keys, until the window is large enough again.
SUB wait_for_room
  DO WHILE is_cramped()
    COLOR: CLS
    ask_for_room
    PRINT "Enlarge it, or press Ctrl-C."
    DO: LOOP UNTIL INKEY$(0.5) = ""
  LOOP
  wind_clock
END SUB

SUB ask_for_room
  PRINT "The terminal is too small."
  PRINT "Robots needs "; numeral$(NEEDED_WIDTH); "x"; numeral$(NEEDED_HEIGHT);
  PRINT ", not "; numeral$(SCREENWIDTH); "x"; numeral$(SCREENHEIGHT); "."
END SUB

' Draws the border and all that is inside it. Robots that could strike next stand out.
SUB draw_field
  DIM row, col
  COLOR CYAN
  print_at TOP - 1, LEFTMOST - 1, "+" + STRING$(FIELD_WIDTH, "-") + "+"
  FOR row = TOP TO BOTTOM
    print_at row, LEFTMOST - 1, "|" + SPACE$(FIELD_WIDTH) + "|"
  NEXT row
  print_at BOTTOM + 1, LEFTMOST - 1, "+" + STRING$(FIELD_WIDTH, "-") + "+"
  COLOR YELLOW
  FOR row = TOP TO BOTTOM
    FOR col = LEFTMOST TO RIGHTMOST
      IF junk(row, col) THEN print_at row, col, "*"
    NEXT col
  NEXT row
  FOR robot = 1 TO robots
    row = robot_at(robot).row: col = robot_at(robot).col
    IF distance(row, col) <= 1 THEN COLOR RED + BRIGHT ELSE COLOR PLAIN
    print_at row, col, "+"
  NEXT robot
  REVERSE ON
  COLOR MAGENTA + BRIGHT
  IF lives_left > 0 THEN print_at robot_at(ZEKTOR).row, robot_at(ZEKTOR).col, "Z"
  IF state = CAUGHT THEN COLOR RED + BRIGHT ELSE COLOR GREEN + BRIGHT
  print_at me.row, me.col, "@"
  REVERSE OFF
END SUB

' Draws the keys and the legend. The key of each safe move is green.
SUB draw_keys
  COLOR CYAN + BRIGHT: print_at 1, PANEL, "R O B O T S"
  IF is_practice() THEN COLOR GREY: print_at 2, PANEL, "(practice game)"
  COLOR PLAIN
  print_at 3, PANEL, "y k u"
  print_at 4, PANEL, " \|/   Capitals"
  print_at 5, PANEL, "h-.-l  run as far"
  print_at 6, PANEL, " /|\   as is safe"
  print_at 7, PANEL, "b j n"
  print_at 9, PANEL, ".  stay one turn"
  print_at 10, PANEL, ">  stay while safe"
  print_at 11, PANEL, "w  wait to the end"
  print_at 12, PANEL, "t  teleport"
  print_at 13, PANEL, "q  quit"
  print_at 14, PANEL, "^L redraw"
  print_at 16, PANEL, "@ you   + robot"
  print_at 17, PANEL, "* junk  Z Zektor"
  FOR way = 1 TO 9
    IF state = PLAYING ANDALSO is_safe(way) THEN COLOR GREEN + BRIGHT ELSE COLOR GREY
    print_at 5 + 2 * down(way), PANEL + 2 + 2 * across(way), MID$(MOVES$, way, 1)
  NEXT way
END SUB

' Draws the figures, the latest news, and the question or count in hand.
SUB draw_status
  COLOR PLAIN
  print_at 19, PANEL, "Level: " + numeral$(level)
  print_at 20, PANEL, "Robots: " + numeral$(robots)
  print_at 21, PANEL, "Score: " + numeral$(score)
  IF lives_left > 0 THEN
    COLOR MAGENTA + BRIGHT: CURSOR 22, PANEL
    PRINT "Zektor: "; STRING$(lives_left, "#"); STRING$(ZEKTOR_LIVES - lives_left, "-");
  END IF
  COLOR YELLOW: print_at 23, PANEL, note$
  COLOR PLAIN: CURSOR 24, PANEL
  IF count > 0 THEN PRINT "Count: "; numeral$(count);
  REVERSE ON: PRINT prompt$;: REVERSE OFF
END SUB

' Draws the box over the field, on the side away from the player.
SUB draw_box
  DIM row, col, widest
  FOR i = 1 TO box_lines
    widest = MAX(widest, LEN(box$(i)))
  NEXT i
  row = TOP + (BOX_HEIGHT - box_lines) \ 2
  col = LEFTMOST + 1
  IF me.col <= (LEFTMOST + RIGHTMOST) / 2 THEN col = RIGHTMOST - widest - 4
  print_at row, col, "." + STRING$(widest + 2, "-") + "."
  FOR i = 1 TO box_lines
    print_at row + i, col, "| " + SPACE$(widest) + " |"
    IF i = marked_line THEN REVERSE ON
    print_at row + i, col + 2, box$(i)
    REVERSE OFF
  NEXT i
  print_at row + box_lines + 1, col, "'" + STRING$(widest + 2, "-") + "'"
END SUB

' Adds text to the box, on as many lines as it takes.
SUB add_to_box(text$)
  DIM cut
  DO WHILE text$ <> "" AND box_lines < BOX_HEIGHT
    cut = line_break(text$)
    box_lines = box_lines + 1
    box$(box_lines) = LEFT$(text$, cut): text$ = MID$(text$, cut + 1)
  LOOP
END SUB

' How much of a text goes on one line of the box: up to a late space, if there is one.
FUNCTION line_break(text$)
  IF LEN(text$) <= BOX_WIDTH THEN RETURN LEN(text$)
  FOR cut = BOX_WIDTH TO BOX_WIDTH - 20 STEP -1
    IF MID$(text$, cut, 1) = " " THEN RETURN cut
  NEXT cut
  RETURN BOX_WIDTH
END FUNCTION

' The ending: a shock wave spreads from Zektor's wreck, and no robot outlasts it.
SUB celebrate
  FOR robot = 1 TO robots
    junk(robot_at(robot).row, robot_at(robot).col) = TRUE
  NEXT robot
  robots = 0: note$ = "You win!"
  FOR radius = 1 TO 30
    draw
    draw_ring robot_at(ZEKTOR).row, robot_at(ZEKTOR).col, radius
    SLEEP 2 * STEP_TIME
  NEXT radius
  add_to_box "ZEKTOR THE DESTROYER IS DESTROYED"
  add_to_box " "
  add_to_box "His last order dies on the air, and"
  add_to_box "every robot stops where it stands."
  add_to_box "You go into the scrap metal trade."
  add_to_box " "
END SUB

' A character is twice as tall as it is wide, so the ring is stretched to look round.
SUB draw_ring(middle_row, middle_col, radius)
  DIM row, col
  COLOR MAGENTA + BRIGHT
  FOR angle = 0 TO 2 * PI STEP 0.1
    row = ROUND(middle_row + radius * SIN(angle))
    col = ROUND(middle_col + 2 * radius * COS(angle))
    IF is_inside(row, col) THEN print_at row, col, "#"
  NEXT angle
END SUB

' ==================================== The score file ====================================

' Adds the score to the file, and gives its place there, or 0 if it has none.
' The lock makes games that end together take turns, so that neither undoes the other.
FUNCTION save_score()
  DIM rank
  ON ERROR GOTO failed
  LOCK score_file$
  IF load_scores() THEN
    rank = enter_score()
  ELSE
    trouble$ = "Your score was not saved. " + trouble$
  END IF
  IF rank > 0 THEN
    ON ERROR GOTO failed
    OPEN score_file$ FOR OUTPUT AS #1
    FOR i = 1 TO entries: PRINT #1, entry(i).text$: NEXT i
    FOR i = 1 TO damaged: PRINT #1, damaged$(i): NEXT i
    CLOSE #1
  END IF
  GOTO done
failed:
  rank = 0: trouble$ = "Your score was not saved: " + ERR$
done:
  ON ERROR GOTO 0
  UNLOCK
  RETURN rank
END FUNCTION

' Reads the file, and is true if writing back what it read would lose nothing.
FUNCTION load_scores()
  DIM record$, lines_read, is_complete
  entries = 0: damaged = 0: trouble$ = ""
  ON ERROR GOTO failed
  OPEN score_file$ FOR INPUT AS #1
  DO UNTIL EOF(1) OR lines_read = MAX_LINES
    LINE INPUT #1, record$
    lines_read = lines_read + 1
    IF record$ <> "" THEN take_record record$, lines_read
  LOOP
  is_complete = EOF(1)
  CLOSE #1
  ON ERROR GOTO 0
  IF NOT is_complete THEN trouble$ = "The score file has over" + STR$(MAX_LINES) + " lines."
  ' A file with no good line may not be a score file at all.
  RETURN is_complete AND (entries > 0 OR damaged = 0)
failed:
  ON ERROR GOTO 0
  IF ERR <> NOT_FOUND THEN trouble$ = "Score file: " + ERR$
  RETURN ERR = NOT_FOUND
END FUNCTION

' Files a line as an entry if it is uid, tab, score, tab, name, and as damaged if not.
SUB take_record(record$, line_number)
  DIM uid_field$, score_field$
  uid_field$ = field$(record$, 1): score_field$ = field$(record$, 2)
  IF is_whole(uid_field$) AND is_whole(score_field$) AND tally(record$, SEPARATOR$) = 2 THEN
    insert_entry record$, place_for(VAL(score_field$))
  ELSE
    damaged = damaged + 1: damaged$(damaged) = record$
    IF damaged = 1 THEN trouble$ = "Line" + STR$(line_number) + " of the score file is damaged."
  END IF
END SUB

' The nth of a record's fields, or "" if it has fewer.
FUNCTION field$(record$, n)
  DIM cut
  cut = INSTR(record$ + SEPARATOR$, SEPARATOR$)
  IF n = 1 THEN RETURN LEFT$(record$, cut - 1)
  RETURN field$(MID$(record$, cut + 1), n - 1)
END FUNCTION

' Where a score belongs in the list: below all that are as high.
FUNCTION place_for(points)
  FOR place = entries TO 1 STEP -1
    IF entry(place).points >= points THEN RETURN place + 1
  NEXT place
  RETURN 1
END FUNCTION

SUB insert_entry(record$, place)
  FOR i = entries TO place STEP -1
    entry(i + 1) = entry(i)
  NEXT i
  entries = entries + 1
  entry(place).text$ = record$: entry(place).points = VAL(field$(record$, 2))
END SUB

' Enters this game in the list, keeps only the user's best five, and gives its place or 0.
FUNCTION enter_score()
  DIM user_name$, user_id, place, rank, kept, own, is_own
  user_name$ = plain_name$(USER$): user_id = UID
  place = place_for(score)
  insert_entry numeral$(user_id) + SEPARATOR$ + numeral$(score) + SEPARATOR$ + user_name$, place
  FOR i = 1 TO entries
    is_own = (VAL(field$(entry(i).text$, 1)) = user_id)
    IF is_own THEN own = own + 1
    IF NOT is_own OR own <= SCORES_EACH THEN
      kept = kept + 1
      entry(kept) = entry(i)
      IF i = place THEN rank = kept
    END IF
  NEXT i
  entries = kept
  RETURN rank
END FUNCTION

' A name as one short field of plain text, with "?" for each control character.
FUNCTION plain_name$(name$)
  IF name$ = "" THEN RETURN "anonymous"
  name$ = LEFT$(name$, LONGEST_NAME)
  FOR i = 1 TO LEN(name$)
    SELECT CASE ASC(MID$(name$, i, 1))
      CASE 0 TO 31, 127 TO 159: MID$(name$, i, 1) = "?"
    END SELECT
  NEXT i
  RETURN name$
END FUNCTION

' An entry, laid out for reading.
FUNCTION score_line$(place)
  RETURN padded$(place, 3) + padded$(entry(place).points, 7) + "  " + _
    plain_name$(field$(entry(place).text$, 3))
END FUNCTION

FUNCTION padded$(number, columns)
  RETURN SPACE$(MAX(columns - LEN(STR$(number)), 0)) + STR$(number)
END FUNCTION

' Puts in the box the top of the list, if this game has a rank, and any trouble with the file.
SUB box_scores(rank)
  IF rank > 0 THEN
    add_to_box "Best scores"
    FOR place = 1 TO entries
      IF place = rank THEN
        marked_line = box_lines + 1
        add_to_box score_line$(place) + " <- new"
      ELSEIF place <= SCORES_SHOWN THEN
        add_to_box score_line$(place)
      END IF
    NEXT place
  END IF
  add_to_box trouble$
END SUB

' Prints the whole list, for -s.
SUB print_scores
  IF load_scores() ANDALSO entries = 0 THEN PRINT "No scores yet."
  IF entries > 0 THEN PRINT "Best scores"
  FOR place = 1 TO entries
    PRINT score_line$(place)
  NEXT place
  IF trouble$ <> "" THEN PRINT trouble$
END SUB

' =================================== The command line ===================================

' Turns the arguments into settings, or ends the program if they ask only for words.
SUB read_options
  DIM at, word$, options_ended
  first_level = 1: increment = USUAL_INCREMENT
  DO WHILE at < ARGC
    at = at + 1: word$ = ARG$(at)
    IF options_ended OR LEFT$(word$, 1) <> "-" OR word$ = "-" THEN
      IF word$ = "" OR score_file$ <> "" THEN refuse "name one score file"
      score_file$ = word$
    ELSEIF word$ = "--" THEN
      options_ended = TRUE
    ELSEIF LEFT$(word$, 2) = "--" THEN
      set_option word$, ""
    ELSE
      at = at + read_letters(MID$(word$, 2), ARG$(at + 1))
    END IF
  LOOP
  IF score_file$ = "" THEN score_file$ = "scores"
  IF is_named(score_file$, "pattern_roll") THEN pilot$ = ROLL$
  IF is_named(score_file$, "stand_still") THEN pilot$ = ">"
  IF pilot$ <> "" THEN auto_teleport = TRUE
END SUB

' Reads joined options, such as "jt" or "a10". The last may take the following argument as
' its number, so this gives how many more arguments were used: 0 or 1.
FUNCTION read_letters(letters$, following$)
  DIM letter$, number$, used
  DO WHILE letters$ <> ""
    letter$ = LEFT$(letters$, 1): letters$ = MID$(letters$, 2): number$ = ""
    IF INSTR("air", letter$) THEN
      IF letters$ = "" AND is_numeric(following$) THEN letters$ = following$: used = 1
      number$ = leading_number$(letters$): letters$ = MID$(letters$, LEN(number$) + 1)
    END IF
    set_option "-" + letter$, number$
  LOOP
  RETURN used
END FUNCTION

SUB set_option(flag$, number$)
  SELECT CASE flag$
    CASE "-h", "--help": print_help: END
    CASE "-v", "--version": PRINT "robots "; VERSION$: END
    CASE "--manual": print_manual: END
    CASE "-j": jump = TRUE
    CASE "-s": scores_only = TRUE
    CASE "-t": auto_teleport = TRUE
    CASE "-a"
      IF number$ = "" THEN number$ = numeral$(ADVANCE_LEVEL)
      IF NOT is_whole(number$) ORELSE NOT is_within(number$, 1, ZEKTOR_LEVEL) THEN
        refuse "-a takes a level from 1 to" + STR$(ZEKTOR_LEVEL)
      END IF
      advanced = TRUE: first_level = VAL(number$)
    CASE "-i"
      IF NOT is_whole(number$) ORELSE NOT is_within(number$, 0, MAX_INCREMENT) THEN
        refuse "-i takes a whole number from 0 to" + STR$(MAX_INCREMENT)
      END IF
      increment = VAL(number$)
    CASE "-r"
      IF number$ = "" THEN number$ = "3"
      IF NOT is_within(number$, 0.01, 3600) THEN refuse "-r takes a time from 0.01 to 3600 seconds"
      pace = VAL(number$)
    CASE ELSE: refuse "unknown option " + flag$
  END SELECT
END SUB

' Ends the program, as the command line is wrong.
SUB refuse(problem$)
  PRINT "robots: "; problem$
  print_usage
  END 2
END SUB

' Whether a path leads to a file of this name, in any folder.
FUNCTION is_named(path$, name$)
  RETURN RIGHT$("/" + path$, LEN(name$) + 1) = "/" + name$
END FUNCTION

' The digits and dots that a text starts with.
FUNCTION leading_number$(text$)
  FOR i = 1 TO LEN(text$)
    IF INSTR(DIGITS$ + ".", MID$(text$, i, 1)) = 0 THEN RETURN LEFT$(text$, i - 1)
  NEXT i
  RETURN text$
END FUNCTION

FUNCTION is_numeric(text$)
  RETURN text$ <> "" AND leading_number$(text$) = text$
END FUNCTION

' Whether a text is all digits, and few enough to be held exactly.
FUNCTION is_whole(text$)
  RETURN LEN(text$) <= 15 ANDALSO is_numeric(text$) ANDALSO tally(text$, ".") = 0
END FUNCTION

' Whether digits and dots make a number from `low` to `high`.
FUNCTION is_within(number$, low, high)
  IF LEN(number$) > 15 OR tally(number$, ".") > 1 THEN RETURN FALSE
  RETURN VAL(number$) >= low AND VAL(number$) <= high
END FUNCTION

' How often a character comes in a text.
FUNCTION tally(text$, character$)
  FOR i = 1 TO LEN(text$)
    IF MID$(text$, i, 1) = character$ THEN tally = tally + 1
  NEXT i
END FUNCTION

' ======================================== Words =========================================

SUB print_usage
  PRINT "usage: robots -hjstv [-a [level]] [-i num] [-r [secs]] [scorefile]"
END SUB

SUB print_help
  print_usage
  PRINT
  PRINT "OPTIONS"
  PRINT "  -a [level]  start higher (4), for 600 points if you finish that level"
  PRINT "  -i num      add this many robots with each level (10)"
  PRINT "  -j          jump: hide the steps of a run"
  PRINT "  -r [secs]   real time: the robots wait only this long for you (3)"
  PRINT "  -s          only show the scores"
  PRINT "  -t          teleport when no safe move is left"
  PRINT "  -h  this help     -v, --version  the version     --manual  the rules"
  PRINT
  PRINT "KEYS (a number before a command repeats it)"
  PRINT "  h j k l     left, down, up, right; so do the arrows"
  PRINT "  y u b n     up-left, up-right, down-left, down-right"
  PRINT "  HJKLYUBN    run that way as far as is safe"
  PRINT "  . or space  stay for one turn"
  PRINT "  >           stay as long as is safe"
  PRINT "  t           teleport to a random free cell, safe or not"
  PRINT "  w           wait until you or they are all dead"
  PRINT "  q           quit"
  PRINT "  Ctrl-L      redraw"
END SUB

SUB print_manual
  print_help
  PRINT
  PRINT "THE GAME"
  PRINT "  You (@) have no weapon. After each of your moves, every robot (+) takes"
  PRINT "  one step straight at you, and one that reaches you kills you. Robots that"
  PRINT "  run into each other or into junk (*) become junk, for 10 points each."
  PRINT "  Wreck them all to clear the level. There are 10 on level 1, and each"
  PRINT "  level has 10 more than the last (see -i), as far as the field has room."
  PRINT
  PRINT "  A move into a wall, junk or certain death is refused, and counts and runs"
  PRINT "  stop short. The panel shows the safe moves in green. Only t and w take a"
  PRINT "  risk. Survive a w, and each robot that died during it is worth 1 more."
  PRINT
  PRINT "ZEKTOR"
  PRINT "  Zektor the Destroyer (Z) leads level 10, with an escort as large as"
  PRINT "  level 4. He survives three collisions: each time he flattens what he hit,"
  PRINT "  falls back, and calls up ten guards. The fourth destroys him, for 1000"
  PRINT "  points, and wins the game."
  PRINT
  PRINT "SCORES"
  PRINT "  The score file keeps each user's best five, as lines of uid, score and"
  PRINT "  name with tabs between. Unless you name one, it is in your data folder."
  PRINT "  With -a below 4 or -i below 10, a game is practice and is not kept."
  PRINT
  PRINT "AUTOMATIC PLAY"
  PRINT "  With a score file named pattern_roll, the game plays YHBJNLUK over and"
  PRINT "  over; with stand_still, it plays >. Both teleport when they must, and"
  PRINT "  leave the last robot of each level to you. q still quits."
END SUB

OPTION EXTENDED
OPTION EXPLICIT
' Snake: eat, grow, and keep clear of the walls and your own tail.

CONST ROWS = 20, COLS = 30
CONST CELLS = (ROWS - 2) * (COLS - 2)
CONST TICK = 0.15                    ' seconds from one step to the next
CONST EMPTY = 0, WALL = 1, BODY = 2, FOOD = 3
CONST GREEN = 2, CYAN = 3, BRIGHT_GREEN = 10, BRIGHT_RED = 12

TYPE spot: row, col: END TYPE
DIM SHARED board(ROWS, COLS)
DIM SHARED head AS spot
DIM SHARED trail(CELLS) AS spot, newest, length
DIM SHARED growth                    ' how many cells the snake has yet to grow
DIM SHARED down, across              ' the direction: one is 0, and the other -1 or 1
DIM SHARED score, best
DIM SHARED ending$                   ' why the game is over, or "" while it goes on

IF SCREENWIDTH < 2 * COLS OR SCREENHEIGHT <= ROWS THEN
  PRINT "Snake needs"; 2 * COLS; "columns and"; ROWS + 1; "rows."
  END 1
END IF
CURSOR OFF
best = load_best()
build_walls
head.row = 10: head.col = 5: across = 1: growth = 2
add_head
drop_food
draw
announce "Press any key to start"
obey INKEY$(-1)
DO WHILE ending$ = ""
  draw
  wait_a_tick
  IF ending$ = "" THEN advance
LOOP
IF score > best THEN best = score: save_best
draw
IF ending$ <> "Bye!" ANDALSO wants_another() THEN RUN
END

' A cell is two columns wide, which looks square.
SUB draw_cell(row, col, ink, picture$)
  COLOR ink: CURSOR row, 2 * col - 1: PRINT picture$;
END SUB

SUB draw
  CLS
  draw_board
  draw_cell head.row, head.col, BRIGHT_GREEN, "@@"
  COLOR: CURSOR ROWS + 1, 1: PRINT "Score:"; score; " Best:"; best; " ";
  IF ending$ = "" THEN PRINT "Arrows or hjkl steer, q quits."; ELSE PRINT ending$;
END SUB

SUB obey(key$)
  SELECT CASE key$
    CASE "UP", "k": steer -1, 0
    CASE "DOWN", "j": steer 1, 0
    CASE "LEFT", "h": steer 0, -1
    CASE "RIGHT", "l": steer 0, 1
    CASE "q": ending$ = "Bye!"
  END SELECT
END SUB

SUB steer(new_down, new_across)
  IF new_down = -down AND new_across = -across THEN EXIT SUB   ' it cannot turn right round
  down = new_down: across = new_across
END SUB

' Waits out one tick. A turn ends it early, so that steering feels instant.
SUB wait_a_tick
  DIM due, remaining, old_down
  due = TIMER + TICK: remaining = TICK: old_down = down
  DO
    obey INKEY$(remaining)
    remaining = due - TIMER
  LOOP WHILE remaining > 0.01 AND down = old_down AND ending$ = ""
END SUB

SUB advance
  DIM ahead
  ' The tail goes first, so the head may follow right behind it.
  IF growth > 0 THEN growth = growth - 1 ELSE drop_tail
  ahead = board(head.row + down, head.col + across)
  IF ahead = WALL OR ahead = BODY THEN ending$ = "Game over!": BEEP: EXIT SUB
  head.row = head.row + down: head.col = head.col + across
  add_head
  IF ahead = FOOD THEN score = score + 1: growth = growth + 3: drop_food
END SUB

SUB build_walls
  FOR row = 1 TO ROWS: board(row, 1) = WALL: board(row, COLS) = WALL: NEXT row
  FOR col = 1 TO COLS: board(1, col) = WALL: board(ROWS, col) = WALL: NEXT col
END SUB

SUB draw_board
  FOR row = 1 TO ROWS
    FOR col = 1 TO COLS
      SELECT CASE board(row, col)
        CASE WALL: draw_cell row, col, CYAN, "##"
        CASE BODY: draw_cell row, col, GREEN, "[]"
        CASE FOOD: draw_cell row, col, BRIGHT_RED, "()"
      END SELECT
    NEXT col
  NEXT row
END SUB

SUB add_head
  newest = (newest + 1) MOD CELLS: length = length + 1
  trail(newest) = head
  board(head.row, head.col) = BODY
END SUB

SUB drop_tail
  DIM tail AS spot
  tail = trail((newest - length + 1) MOD CELLS): length = length - 1
  ASSERT board(tail.row, tail.col) = BODY
  board(tail.row, tail.col) = EMPTY
END SUB

' Puts food in a random empty cell, unless the snake has filled them all.
SUB drop_food
  DIM row, col
  IF length = CELLS THEN ending$ = "You win!": EXIT SUB
  DO
    row = between(1, ROWS): col = between(1, COLS)
  LOOP UNTIL board(row, col) = EMPTY
  board(row, col) = FOOD
END SUB

FUNCTION between(low, high)
  RETURN low + INT(RND * (high - low + 1))
END FUNCTION

' The best score so far. With no file, or a bad one, it is 0.
FUNCTION load_best()
  DIM saved
  ON ERROR GOTO done
  OPEN "best" FOR INPUT AS #1
  INPUT #1, saved
done:
  ON ERROR GOTO 0
  CLOSE
  RETURN saved
END FUNCTION

SUB save_best
  ON ERROR GOTO failed
  OPEN "best" FOR OUTPUT AS #1
  PRINT #1, best
  CLOSE #1
  ON ERROR GOTO 0
  EXIT SUB
failed:
  ON ERROR GOTO 0
  ending$ = ending$ + " (Best not saved.)"
END SUB

' Writes over the middle of the top wall.
SUB announce(message$)
  COLOR: CURSOR 1, COLS - LEN(message$) \ 2: PRINT " "; message$; " ";
END SUB

' Only an answer counts, as the player may still be steering.
FUNCTION wants_another()
  DIM key$
  announce "Another game? (y/n)"
  DO
    key$ = LCASE$(INKEY$(-1))
  LOOP UNTIL key$ = "y" OR key$ = "n" OR key$ = "q"
  draw
  RETURN key$ = "y"
END FUNCTION

OPTION EXTENDED
' Snake: eat, grow, and keep clear of the walls and your own tail.
' docs/writing-games.md builds this program step by step.

CONST ROWS = 20, COLS = 30, CELLS = ROWS * COLS
CONST EMPTY = 0, WALL = 1, SNAKE = 2, FOOD = 3
CONST TICK = 0.15                    ' seconds from one step to the next
DIM board(ROWS, COLS)
DIM body_row(CELLS), body_col(CELLS) ' a ring, from `tail` round to `head`

IF SCREENWIDTH < 2 * COLS OR SCREENHEIGHT <= ROWS THEN
  PRINT "Snake needs"; 2 * COLS; "columns and"; ROWS + 1; "rows."
  END 1
END IF
GOSUB load_best
GOSUB set_up
WHILE ending$ = ""
  GOSUB draw
  GOSUB wait_a_tick
  IF ending$ = "" THEN GOSUB advance
WEND
IF score > best THEN best = score: GOSUB save_best
GOSUB draw
END

' Builds the walls, and starts a snake that will grow to three cells.
set_up:
  CURSOR OFF
  FOR r = 1 TO ROWS: board(r, 1) = WALL: board(r, COLS) = WALL: NEXT r
  FOR c = 1 TO COLS: board(1, c) = WALL: board(ROWS, c) = WALL: NEXT c
  row = 10: col = 5: down = 0: across = 1
  head = 0: tail = 0: growth = 2
  body_row(head) = row: body_col(head) = col: board(row, col) = SNAKE
  GOSUB drop_food
  RETURN

' Puts food in a random empty cell, unless the snake has filled them all.
drop_food:
  IF (head - tail) MOD CELLS + 1 = (ROWS - 2) * (COLS - 2) THEN ending$ = "You win!": RETURN
  r = 1: c = 1
  WHILE board(r, c) <> EMPTY
    r = INT(RND(1) * ROWS) + 1: c = INT(RND(1) * COLS) + 1
  WEND
  board(r, c) = FOOD
  RETURN

' Waits out one tick. A turn ends it early, so that steering feels instant.
wait_a_tick:
  due = TIMER + TICK: remaining = TICK: turned = 0
  WHILE remaining > 0.01 AND NOT turned AND ending$ = ""
    key$ = INKEY$(remaining)
    IF key$ = "q" THEN ending$ = "Bye!"
    IF down = 0 THEN
      IF key$ = "UP" OR key$ = "k" THEN down = -1: across = 0: turned = -1
      IF key$ = "DOWN" OR key$ = "j" THEN down = 1: across = 0: turned = -1
    ELSE
      IF key$ = "LEFT" OR key$ = "h" THEN down = 0: across = -1: turned = -1
      IF key$ = "RIGHT" OR key$ = "l" THEN down = 0: across = 1: turned = -1
    END IF
    remaining = due - TIMER
  WEND
  RETURN

' Moves one cell. The tail goes first, so the head may follow right behind it.
advance:
  IF growth > 0 THEN
    growth = growth - 1
  ELSE
    board(body_row(tail), body_col(tail)) = EMPTY
    tail = (tail + 1) MOD CELLS
  END IF
  found = board(row + down, col + across)
  IF found = WALL OR found = SNAKE THEN ending$ = "Game over!": BEEP: RETURN
  row = row + down: col = col + across
  head = (head + 1) MOD CELLS
  body_row(head) = row: body_col(head) = col: board(row, col) = SNAKE
  IF found = FOOD THEN score = score + 1: growth = growth + 3: GOSUB drop_food
  RETURN

' Draws the whole frame. A cell is two columns wide, which looks square.
draw:
  CLS
  FOR r = 1 TO ROWS
    FOR c = 1 TO COLS
      IF board(r, c) <> EMPTY THEN
        CURSOR r, 2 * c - 1
        IF board(r, c) = WALL THEN COLOR 3: PRINT "##";
        IF board(r, c) = SNAKE THEN COLOR 2: PRINT "[]";
        IF board(r, c) = FOOD THEN COLOR 12: PRINT "()";
      END IF
    NEXT c
  NEXT r
  COLOR 10: CURSOR row, 2 * col - 1: PRINT "@@";
  COLOR: CURSOR ROWS + 1, 1: PRINT "Score:"; score; " Best:"; best; " ";
  IF ending$ = "" THEN PRINT "Arrows or hjkl steer, q quits."; ELSE PRINT ending$;
  RETURN

' Reads the best score so far. With no file, or a bad one, it stays 0.
load_best:
  ON ERROR GOTO no_best
  OPEN "best" FOR INPUT AS #1
  INPUT #1, best
no_best:
  CLOSE
  RETURN

' Writes the best score, or says that it could not.
save_best:
  ON ERROR GOTO not_saved
  OPEN "best" FOR OUTPUT AS #1
  PRINT #1, best
  CLOSE #1
  RETURN
not_saved:
  ending$ = ending$ + " (Best not saved.)"
  RETURN

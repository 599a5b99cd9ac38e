// The current box of a graph stays in view.

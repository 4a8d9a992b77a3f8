Node: a, b, c, d.

*Edge(Node, Node)
a,b
b,c
c,d
.
Path(Node, Node)
a,b
a,c
a,d
b,c
b,d
c,d
.

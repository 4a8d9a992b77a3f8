package autodiff

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"example.com/kge/embed"
)

// Node is a node of a Gorgonia expression.
type Node = gorgonia.Node

// Triples gives a score function its inputs. Each has a row for each triple: a matrix for a table
// of vectors, and a tensor of three dimensions for a table of matrices. All are of float32.
type Triples struct {
	// Config holds the run's settings.
	Config embed.Config

	graph  *gorgonia.ExprGraph
	specs  []embed.TableSpec
	inputs []input
}

// part is a place in a triple.
type part int

const (
	head part = iota
	relation
	tail
)

// input is the rows that one part of each triple has in one table.
type input struct {
	table  int
	part   part
	node   *Node
	values []float32
}

// Head returns each head's row of a table of entities.
func (t *Triples) Head(table string) *Node { return t.input(table, head) }

// Relation returns each relation's row of a table of relations.
func (t *Triples) Relation(table string) *Node { return t.input(table, relation) }

// Tail returns each tail's row of a table of entities.
func (t *Triples) Tail(table string) *Node { return t.input(table, tail) }

func (t *Triples) input(name string, p part) *Node {
	table := slices.IndexFunc(t.specs, func(s embed.TableSpec) bool {
		return s.Name == name && (s.Domain == embed.PerRelation) == (p == relation)
	})
	if table < 0 {
		panic(fmt.Errorf("no table %q is declared for %s", name, [...]string{"entities", "relations", "entities"}[p]))
	}
	for _, known := range t.inputs {
		if known.table == table && known.part == p {
			return known.node
		}
	}
	shape := []int{chunkSize, t.specs[table].Width}
	if height := t.specs[table].Height; height > 0 {
		shape = slices.Insert(shape, 1, height)
	}
	node, values := t.variable(fmt.Sprint(name, " ", p), shape...)
	t.inputs = append(t.inputs, input{table, p, node, values})
	return node
}

// variable makes an input and returns its memory. Without names, Gorgonia merges inputs of one shape.
func (t *Triples) variable(name string, shape ...int) (*Node, []float32) {
	values := make([]float32, tensor.Shape(shape).TotalSize())
	dense := tensor.New(tensor.WithShape(shape...), tensor.WithBacking(values))
	return gorgonia.NewTensor(t.graph, tensor.Float32, len(shape), gorgonia.WithShape(shape...), gorgonia.WithName(name), gorgonia.WithValue(dense)), values
}

// Dot returns the dot product of each row of a with the same row of b.
func Dot(a, b *Node) *Node {
	return gorgonia.Must(gorgonia.Sum(gorgonia.Must(gorgonia.HadamardProd(a, b)), 1))
}

// ScaleRows multiplies each row of a matrix by its number in a vector.
func ScaleRows(rows, factors *Node) *Node {
	// An outer product is much faster than Gorgonia's broadcast.
	ones := tensor.Ones(tensor.Float32, 1, rows.Shape()[1])
	column := gorgonia.Must(gorgonia.Reshape(factors, tensor.Shape{rows.Shape()[0], 1}))
	return gorgonia.Must(gorgonia.HadamardProd(rows, gorgonia.Must(gorgonia.Mul(column, gorgonia.NewConstant(ones)))))
}

// Length returns the length of each row under a norm, which is L1 if it is empty.
// Unlike that of gorgonia.Norm, its gradient at zero is not NaN.
func Length(rows *Node, norm embed.Norm) *Node {
	switch norm {
	case embed.SquaredL2:
		return Dot(rows, rows)
	case embed.L2:
		return gorgonia.Must(gorgonia.Sqrt(gorgonia.Must(gorgonia.Add(Dot(rows, rows), gorgonia.NewConstant(float32(1e-20))))))
	}
	return gorgonia.Must(gorgonia.Sum(gorgonia.Must(gorgonia.Abs(rows)), 1))
}

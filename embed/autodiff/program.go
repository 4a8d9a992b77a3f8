package autodiff

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"

	"example.com/kge/embed"
)

// chunkSize is the number of triples in every expression, since Gorgonia fixes shapes beforehand.
const chunkSize = 256

// program is a compiled expression, for one goroutine.
type program struct {
	inputs  []input
	machine gorgonia.VM
	// results holds the scores or, if there are slopes to fill in, the gradient of each input.
	results []gorgonia.Value
	slopes  []float32
}

// compiling guards Gorgonia's global state, which building a graph changes.
var compiling sync.Mutex

func compile(d Definition, c embed.Config, specs []embed.TableSpec, differentiate bool) (p *program, err error) {
	compiling.Lock()
	defer compiling.Unlock()
	defer recoverAs(&err)
	triples := &Triples{Config: c, graph: gorgonia.NewGraph(), specs: specs}
	scores := d.Score(triples)
	if shape := scores.Shape(); len(shape) != 1 || shape[0] != chunkSize {
		return nil, fmt.Errorf("the score must be a vector with one number for each of the %d rows, and has the shape %v", chunkSize, shape)
	}
	p, results := &program{inputs: triples.inputs}, gorgonia.Nodes{scores}
	if differentiate {
		var slopes *Node
		slopes, p.slopes = triples.variable("slopes", chunkSize)
		var inputs gorgonia.Nodes
		for _, in := range p.inputs {
			inputs = append(inputs, in.node)
		}
		cost := gorgonia.Must(gorgonia.Sum(gorgonia.Must(gorgonia.HadamardProd(scores, slopes))))
		if results, err = gorgonia.Grad(cost, inputs...); err != nil {
			return nil, err
		}
	}
	p.results = make([]gorgonia.Value, len(results))
	for i, result := range results {
		gorgonia.Read(result, &p.results[i])
	}
	p.machine = gorgonia.NewTapeMachine(triples.graph)
	return p, nil
}

// run evaluates the expression for a chunk of triples. The rows past them keep earlier values.
func (p *program) run(e *embed.Embedding, ids [3][]uint32) (err error) {
	defer recoverAs(&err)
	for _, in := range p.inputs {
		table, values := e.Tables[in.table], in.values
		for _, id := range ids[in.part] {
			lines := table.AsMatrix(table.Rows.Row(int(id)))
			for i := range lines.Len {
				values = values[copy(values, lines.Row(i)[:table.Width]):]
			}
		}
	}
	p.machine.Reset()
	return p.machine.RunAll()
}

func (p *program) result(i int) []float32 { return p.results[i].Data().([]float32) }

func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("in the score expression: %v", cause)
	}
}

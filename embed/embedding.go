package embed

import (
	"fmt"
	"slices"

	"example.com/kge/graph"
	"example.com/kge/internal/kernel"
)

// Embedding is a model with its parameters. It is an [eval.Model].
type Embedding struct {
	Model  Model
	Config Config
	// Entities and Relations count those of the graph. With [Config.Reciprocal], a relation's
	// table has as many rows again: the inverse of r is row Relations + r.
	Entities, Relations int
	Tables              []*Table
}

// New returns an embedding whose tables are zero, to be initialized or loaded.
func New(model Model, config Config, entities, relations int) (*Embedding, error) {
	specs, err := Check(model, config)
	if err != nil {
		return nil, err
	}
	e := &Embedding{Model: model, Config: config, Entities: entities, Relations: relations}
	for _, spec := range specs {
		e.Tables = append(e.Tables, newTable(spec, e.count(spec.Domain)))
	}
	return e, nil
}

// Check returns the tables that a model declares, or why it cannot be trained with these settings.
func Check(model Model, config Config) ([]TableSpec, error) {
	if err := config.validate(); err != nil {
		return nil, err
	}
	specs, err := model.Tables(config)
	if err != nil {
		return nil, err
	}
	for i, spec := range specs {
		repeated := slices.ContainsFunc(specs[:i], func(s TableSpec) bool { return s.Name == spec.Name })
		if repeated || !isPlainName(spec.Name) || spec.Width < 1 || spec.Height < 0 {
			return nil, fmt.Errorf("%s: table %q needs a width, and a name of its own in letters, digits, - and _", model.Name(), spec.Name)
		}
	}
	return specs, nil
}

// isPlainName reports whether a name is safe as that of a file.
func isPlainName(name string) bool {
	return name != "" && !slices.ContainsFunc([]byte(name), func(c byte) bool {
		return !('a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '_')
	})
}

func (e *Embedding) count(domain Domain) int {
	switch {
	case domain == PerEntity:
		return e.Entities
	case e.Config.Reciprocal:
		return 2 * e.Relations
	}
	return e.Relations
}

// Table returns the table of a name, or nil.
func (e *Embedding) Table(name string) *Table {
	for _, t := range e.Tables {
		if t.Name == name {
			return t
		}
	}
	return nil
}

// Initialize gives new tables their starting values, which follow from the seed.
func (e *Embedding) Initialize() { e.Inherit(&Embedding{}) }

// Inherit is [Embedding.Initialize], but takes the vectors of each table that base has too, cut or
// filled with zeros to fit. Where entities fit as they are, the two share that memory, so base is
// used up, and scorers and trainers must be made afterwards.
func (e *Embedding) Inherit(base *Embedding) {
	for i, t := range e.Tables {
		if from := base.Table(t.Name); from != nil && t.Domain == PerEntity && slices.Equal(from.Shape(), t.Shape()) {
			t.Rows = from.Rows
			continue
		}
		t.initialize(stream(e.Config.Seed).branch(forTables).branch(uint64(i)), float32(e.Config.InitLength))
		if !e.Config.Unconstrained {
			t.enforceLimit(t.Rows)
		}
	}
	if constrainer, ok := e.Model.(Constrainer); ok {
		constrainer.Constrain(e, firstIDs(e.count(PerRelation)))
	}
	for _, from := range base.Tables {
		if to := e.Table(from.Name); to != nil {
			for id := range graph.ID(to.Rows.Len) {
				clear(to.Vector(id)[copy(to.Vector(id), from.Vector(id)):])
			}
		}
	}
}

// ShareVectors gives each entity the parameters of its representative, which alone are trained.
func (e *Embedding) ShareVectors(same graph.Aliases) {
	for _, t := range e.Tables {
		if t.Domain == PerEntity && same != nil {
			kernel.Copy(t.Rows, t.Rows.Pick(same))
		}
	}
}

// Finite reports whether all parameters are numbers of a usable size.
func (e *Embedding) Finite() bool {
	return !slices.ContainsFunc(e.Tables, (*Table).overflowed)
}

func firstIDs(count int) []graph.ID {
	ids := make([]graph.ID, count)
	for i := range ids {
		ids[i] = graph.ID(i)
	}
	return ids
}

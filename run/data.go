package run

import (
	"encoding/json"
	"fmt"
	"slices"
	"unsafe"

	"example.com/kge/blend"
	"example.com/kge/datasets"
	"example.com/kge/graph"
	"example.com/kge/internal/grow"
	"example.com/kge/internal/safetensors"
	"example.com/kge/learn/paths"
	"example.com/kge/rules"
)

// Data is the graph of a run, with what rules made of it.
type Data struct {
	graph.Splits
	// Withheld lists what train and the schema state, but valid or test do too. It is not trained on.
	Withheld []graph.Triple
	// Reasoned says that rules were run, if only to find Entailed.
	Reasoned bool
	// Entailed lists the triples of valid and test that follow from train.
	Entailed []graph.Triple
	// Closure is what a run with rules trains on: all facts that follow from train and are not held
	// out, between the representatives of Same. Without rules both are nil.
	Closure []graph.Triple
	Same    graph.Aliases
	// Remembered lists the facts that earlier runs trained its vectors on, and this one does not.
	Remembered []graph.Triple
	// Names are those of the names file beside the data. [NewLabels] adds those of rdfs:label.
	Names datasets.Names
	// RuleSets are the rules that made Closure.
	RuleSets []rules.Set
}

// Summary counts a run's data.
type Summary struct {
	Name string `json:"name"`
	// Benchmark names the published graph that has the same content, if any.
	Benchmark string `json:"benchmark,omitempty"`
	Digest    string `json:"digest"`
	// SplitSeed is the seed that drew valid or test, if they were not given.
	SplitSeed *uint64 `json:"split_seed,omitempty"`
	// Entities counts the candidates, and Relations those of the splits.
	Entities  int `json:"entities"`
	Relations int `json:"relations"`
	Train     int `json:"train"`
	Valid     int `json:"valid"`
	Test      int `json:"test"`
	// TrainedOn also counts the facts of the schema and of the closure.
	TrainedOn int `json:"trained_on"`
	// ValidInTrain and TestInTrain count triples that train states, and ValidEntailed and
	// TestEntailed those that follow from it. None of them is trained on.
	ValidInTrain  int                   `json:"valid_in_train"`
	TestInTrain   int                   `json:"test_in_train"`
	ValidEntailed *int                  `json:"valid_entailed,omitempty"`
	TestEntailed  *int                  `json:"test_entailed,omitempty"`
	LeftOut       map[datasets.Kind]int `json:"left_out,omitempty"`
}

// String names the data, and says what tells it from other data of that name.
func (s Summary) String() string {
	return fmt.Sprintf("%s (%d, %d and %d triples, digest %.8s)", s.Name, s.Train, s.Valid, s.Test, s.Digest)
}

// dataNote holds what is no list.
type dataNote struct {
	Candidates   int  `json:"candidates"`
	OwnRelations int  `json:"own_relations"`
	Reasoned     bool `json:"reasoned"`

	RuleSets []rules.Set `json:"rules,omitempty"`
}

// list is a slice of the data, with its name in the file.
type list struct {
	array  func() safetensors.Array
	resize func(bytes int)
}

// element is a byte, or is made of 32-bit words.
type element interface {
	graph.Kind | byte | graph.ID | graph.Triple | paths.PathRule | paths.ConstantRule | blend.Vector
}

func listOf[S ~[]T, T element](name string, values *S) list {
	size := int(unsafe.Sizeof((*values)[0]))
	return list{
		array: func() safetensors.Array {
			a := safetensors.Array{Name: name, Type: safetensors.Uint32, Shape: []int{len(*values)}, Pieces: safetensors.Whole(*values)}
			if size == 1 {
				a.Type = safetensors.Uint8
			} else if size > 4 {
				a.Shape = append(a.Shape, size/4)
			}
			if _, floats := any(values).(*[]blend.Vector); floats {
				a.Type = safetensors.Float32
			}
			return a
		},
		resize: func(bytes int) {
			if bytes > 0 {
				*values = grow.Make[T](bytes / size)
			}
		},
	}
}

func (d *Data) lists(terms *graph.FlatDict) []list {
	return []list{
		listOf("entities", &d.Entities), listOf("relations", &d.Relations), listOf("same", &d.Same),
		listOf("train", &d.Train), listOf("valid", &d.Valid), listOf("test", &d.Test),
		listOf("valid_false", &d.ValidFalse), listOf("test_false", &d.TestFalse),
		listOf("schema_facts", &d.SchemaFacts), listOf("withheld", &d.Withheld),
		listOf("entailed", &d.Entailed), listOf("closure", &d.Closure), listOf("background", &d.Background), listOf("denied", &d.Denied),
		listOf("term_lengths", &terms.Lengths), listOf("term_kinds", &terms.Kinds), listOf("term_text", &terms.Text),
	}
}

// nameLists are stored only if there are names.
func (d *Data) nameLists() []list {
	return []list{listOf("name_ends", &d.Names.Ends), listOf("name_text", &d.Names.Text)}
}

// Size returns the bytes of memory that the data uses.
func (d *Data) Size() int {
	size := d.Terms.Size()
	for _, l := range append(d.lists(&graph.FlatDict{}), d.nameLists()...) {
		for piece := range l.array().Pieces {
			size += len(piece)
		}
	}
	return size
}

// WriteData saves the run's graph.
func (f *Folder) WriteData(d *Data) error {
	terms := d.Terms.Flat()
	lists := d.lists(&terms)
	if len(d.Names.Text) > 0 {
		lists = append(lists, d.nameLists()...)
	}
	if len(d.Remembered) > 0 {
		lists = append(lists, listOf("remembered", &d.Remembered))
	}
	note, err := json.Marshal(dataNote{d.Candidates, d.OwnRelations, d.Reasoned, d.RuleSets})
	if err != nil {
		return err
	}
	return f.writeLists(DataFile, string(note), lists)
}

func (f *Folder) writeLists(name File, note string, lists []list) error {
	var arrays []safetensors.Array
	for _, l := range lists {
		arrays = append(arrays, l.array())
	}
	return safetensors.Write(f.Path(name), note, arrays...)
}

// fill gives each list the size and the content that it has in a file.
func fill(file *safetensors.File, lists []list) error {
	for _, l := range lists {
		l.resize(file.Size(l.array().Name))
		if err := file.Read(l.array()); err != nil {
			return err
		}
	}
	return nil
}

// ReadData undoes [Folder.WriteData].
func (f *Folder) ReadData() (*Data, error) {
	file, err := safetensors.Open(f.Path(DataFile))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var (
		d     Data
		terms graph.FlatDict
		note  dataNote
	)
	lists := d.lists(&terms)
	if file.Size("name_text") > 0 {
		lists = append(lists, d.nameLists()...)
	}
	if file.Size("remembered") > 0 {
		lists = append(lists, listOf("remembered", &d.Remembered))
	}
	if err := fill(file, lists); err != nil {
		return nil, err
	}
	noteErr := json.Unmarshal([]byte(file.Note), &note)
	d.Candidates, d.OwnRelations, d.Reasoned, d.Terms = note.Candidates, note.OwnRelations, note.Reasoned, terms.Dict()
	d.RuleSets = note.RuleSets
	if noteErr != nil || d.Terms == nil || !d.consistent() {
		return nil, fmt.Errorf("%s is damaged: its arrays do not fit each other", f.Path(DataFile))
	}
	return &d, nil
}

func (d *Data) consistent() bool {
	below := func(ids []graph.ID, limit int) bool { return len(ids) == 0 || int(slices.Max(ids)) < limit }
	within := func(entities, relations int, lists ...[]graph.Triple) bool {
		for _, list := range lists {
			for _, t := range list {
				if int(max(t.Head, t.Tail)) >= entities || int(t.Relation) >= relations {
					return false
				}
			}
		}
		return true
	}
	entities, terms := len(d.Entities), d.Terms.Len()
	return d.Names.Valid() && below(d.Entities, terms) && below(d.Relations, terms) && within(terms, terms, d.Background, d.Denied) &&
		below(d.Same, entities) && (d.Same == nil || len(d.Same) == entities) &&
		0 < d.Candidates && d.Candidates <= entities && 0 < d.OwnRelations && d.OwnRelations <= len(d.Relations) &&
		within(entities, len(d.Relations), d.Train, d.Valid, d.Test, d.ValidFalse, d.TestFalse, d.SchemaFacts, d.Withheld, d.Entailed, d.Closure, d.Remembered)
}

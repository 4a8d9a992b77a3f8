package datasets

import (
	"cmp"
	"context"
	"fmt"

	"example.com/kge/graph"
)

// layout is how another tool stores a graph: three splits, and two files that number the labels.
type layout struct {
	name                string
	splitSuffix         string // what follows train, valid and test
	entities, relations string // the names of the two maps
	idFirst             bool   // in a map, the id stands before the label
	counted             bool   // each file starts with its number of rows
	ids                 bool   // the splits hold ids rather than labels
	tailFirst           bool   // the tail stands before the relation
	separator           byte
}

// layouts lists them in the order in which a folder is tried.
var layouts = []layout{
	{name: "openke", splitSuffix: "2id.txt", entities: "entity2id.txt", relations: "relation2id.txt", counted: true, ids: true, tailFirst: true, separator: ' '},
	{name: "kb2e", splitSuffix: ".txt", entities: "entity2id.txt", relations: "relation2id.txt", tailFirst: true, separator: '\t'},
	{name: "libkge", splitSuffix: ".del", entities: "entity_ids.del", relations: "relation_ids.del", idFirst: true, ids: true, separator: '\t'},
	{name: "dglke", splitSuffix: ".txt", entities: "entities.dict", relations: "relations.dict", idFirst: true, separator: '\t'},
}

func (y layout) fits(dir folder) bool {
	return dir.named("train"+y.splitSuffix) != "" && (y.counted || dir.named(y.entities) != "" && dir.named(y.relations) != "")
}

func (l *loader) readLayout(ctx context.Context, dir folder, y layout) error {
	relations, err := readLabelMap(dir, y.relations, y.idFirst)
	if err != nil {
		return err
	}
	f := file{ReadOptions: l.options.ReadOptions, path: dir.named("train" + y.splitSuffix), counted: y.counted}
	if !y.ids {
		// Copies of a graph go around in several orders under these file names, so the map decides.
		if y.ids, y.tailFirst, err = relations.locate(f, y.tailFirst); err != nil {
			return err
		}
	}
	if y.tailFirst {
		f.Columns = cmp.Or(f.Columns, "head,tail,relation")
	}
	f.Header = cmp.Or(f.Header, "no")
	f.Columns, f.mayHaveLabels = cmp.Or(f.Columns, "head,relation,tail"), l.options.Columns == ""
	l.notef("%s: read as the layout of %s, with the columns %s", dir.path, y.name, f.Columns)
	read := l.read
	if y.ids {
		entities, err := readLabelMap(dir, y.entities, y.idFirst)
		if err != nil {
			return err
		}
		read = func(ctx context.Context, into *part, f file) error {
			return l.readNumbered(ctx, into, f, entities, relations)
		}
	}
	for s := range splits {
		for _, stem := range stems[s] {
			l.origins[s] = cmp.Or(l.origins[s], dir.named(stem+y.splitSuffix))
		}
		if f.path = l.origins[s]; f.path != "" {
			if err := read(ctx, &l.parts[s], f); err != nil {
				return err
			}
		}
	}
	return nil
}

// readNumbered reads a split of ids, and puts their labels in their place.
func (l *loader) readNumbered(ctx context.Context, into *part, f file, entities, relations *labelMap) error {
	numbers := reader{terms: graph.NewDict()}
	if err := numbers.read(ctx, into, f); err != nil {
		return err
	}
	l.notes = append(l.notes, numbers.notes...)
	entity, relation := entities.decoder(numbers.terms, l.terms), relations.decoder(numbers.terms, l.terms)
	for _, triples := range [][]graph.Triple{into.triples, into.falses} {
		for i := range triples {
			t := &triples[i]
			if err := cmp.Or(entity(&t.Head), relation(&t.Relation), entity(&t.Tail)); err != nil {
				return fmt.Errorf("%s: triple %d: %w", f.path, i+1, err)
			}
		}
	}
	return nil
}

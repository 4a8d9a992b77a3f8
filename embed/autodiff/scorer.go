package autodiff

import "example.com/kge/embed"

// scorer spells a block out as a list of triples, and runs the programs on chunks of it.
type scorer struct {
	definition        Definition
	embedding         *embed.Embedding
	forward, backward *program // compiled when first needed

	ids     [3][]uint32 // by part
	numbers []*float32  // the score or slope of each triple
}

// list spells out the triples, all or only those whose number is not zero.
func (s *scorer) list(block *embed.Block, numbers *embed.Scores, all bool) {
	s.ids, s.numbers = [3][]uint32{s.ids[head][:0], s.ids[relation][:0], s.ids[tail][:0]}, s.numbers[:0]
	for i, side := range block.Sides {
		add := func(answer uint32, number *float32) {
			if all || *number != 0 {
				t := side.Triple(block.Anchors[i], block.Relations[i], answer)
				s.ids = [3][]uint32{append(s.ids[head], t.Head), append(s.ids[relation], t.Relation), append(s.ids[tail], t.Tail)}
				s.numbers = append(s.numbers, number)
			}
		}
		add(block.Answers[i], &numbers.Answers[i])
		for j, negative := range block.NegativesOf(i) {
			add(negative, &numbers.Negatives.Row(i)[j])
		}
	}
}

func (s *scorer) eachChunk(p **program, differentiate bool, do func(ids [3][]uint32, numbers []*float32) error) (err error) {
	if *p == nil {
		var specs []embed.TableSpec
		for _, table := range s.embedding.Tables {
			specs = append(specs, table.TableSpec)
		}
		if *p, err = compile(s.definition, s.embedding.Config, specs, differentiate); err != nil {
			return err
		}
	}
	for from := 0; from < len(s.numbers) && err == nil; from += chunkSize {
		to := min(from+chunkSize, len(s.numbers))
		err = do([3][]uint32{s.ids[head][from:to], s.ids[relation][from:to], s.ids[tail][from:to]}, s.numbers[from:to])
	}
	return err
}

func (s *scorer) Score(block *embed.Block, scores *embed.Scores) error {
	s.list(block, scores, true)
	return s.eachChunk(&s.forward, false, func(ids [3][]uint32, scores []*float32) error {
		if err := s.forward.run(s.embedding, ids); err != nil {
			return err
		}
		for i, score := range s.forward.result(0)[:len(scores)] {
			*scores[i] = score
		}
		return nil
	})
}

func (s *scorer) Backward(block *embed.Block, slopes *embed.Scores, gradients *embed.Gradients) error {
	s.list(block, slopes, false)
	return s.eachChunk(&s.backward, true, func(ids [3][]uint32, slopes []*float32) error {
		for i, slope := range slopes {
			s.backward.slopes[i] = *slope
		}
		if err := s.backward.run(s.embedding, ids); err != nil {
			return err
		}
		for i, in := range s.backward.inputs {
			s.log(gradients, in.table, ids[in.part], s.backward.result(i))
		}
		return nil
	})
}

// log adds up the gradients of each id first: under shared negatives, few ids fill a whole chunk.
func (s *scorer) log(gradients *embed.Gradients, index int, ids []uint32, values []float32) {
	table, places := s.embedding.Tables[index], map[uint32]int{}
	var distinct []uint32
	for _, id := range ids {
		if _, ok := places[id]; !ok {
			places[id], distinct = len(distinct), append(distinct, id)
		}
	}
	rows := gradients.For(index, distinct)
	for _, id := range ids {
		lines := table.AsMatrix(rows.Row(places[id]))
		for i := range lines.Len {
			line := lines.Row(i)
			for k, value := range values[:table.Width] {
				line[k] += value
			}
			values = values[table.Width:]
		}
	}
}

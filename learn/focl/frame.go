package focl

import (
	"math/bits"
	"slices"
)

const (
	// probeRows is how many positive bindings a candidate meets first. Most go no further.
	probeRows = 32
	// maxConstantArgs is the most constants that are tried as arguments of relations.
	maxConstantArgs = 16
	// maxImbalance caps the weight of sampled negatives against positives. Without it, excluding
	// the last negative of a sample would seem worth more than all the rest.
	maxImbalance = 64
	// enoughGain is the share of the possible gain at which no determinate literals are added.
	enoughGain = 0.8
	// enoughGainWithOffers ends their rounds. It is higher, as the clause that handles most cases
	// is often one round short of the clause that handles all.
	enoughGainWithOffers = 0.9
)

// frame holds the bindings of one unfinished clause while its next literal is chosen.
//
// Determinate literals join the frame as offers: their variables get columns, but they enter the
// clause only with a candidate that uses one of those variables.
type frame struct {
	*search
	body            body
	calls           []call // of the body's recursive literals
	operands        []operand
	fresh           int // a candidate needs an operand from here on; the others have been tried
	variables       int
	offers          []offer
	recursiveOffers offerSet

	positives, negatives int     // rows
	weight               float64 // of a negative row
	information          float64
	probe                []uint32 // rows of the positives

	cost float64 // of the clause so far
	// rival is the best consistent clause so far. A candidate must keep a larger share of the
	// positives, or a larger one for its price.
	rival struct{ share, worth float64 }

	keep        int           // how many candidates are wanted
	best        []candidate   // by falling score
	collect     bool          // whether determinate literals are still wanted
	closing     []candidate   // keep no negative of the sample; each beat the rival of its time
	determinate [][]candidate // by place among the usable relations
	weak        []candidate   // bring new variables but are not determinate
}

// operand is a variable or a constant that candidates can have as an argument.
type operand struct {
	term            term
	domain          *domain
	pos, neg, probe []constant
	support         offerSet // the offers that it takes to bind it
	cells           call     // how it compares with each argument of the head; nil until asked
}

func positiveSide(o *operand) []constant { return o.pos }
func negativeSide(o *operand) []constant { return o.neg }

// offerSet has a bit for each of a frame's offers.
type offerSet uint64

const maxOffers = 64

func (s offerSet) count() int { return bits.OnesCount64(uint64(s)) }

type offer struct {
	literal literal
	call    call // if it is recursive
}

// free is the operand number of an argument that is a new variable.
const free = -1

// candidate is a literal that might come next, over a frame's operands.
type candidate struct {
	operator operator
	relation *relation
	operands []int
	against  term // the second argument of a built-in test that has one operand
	support  offerSet
	gain     float64
	score    float64
}

// newFrame binds a sample of the uncovered positives that a clause covers, and of its negatives.
func (s *search) newFrame(c *clause, keep int) *frame {
	f := &frame{search: s, body: c.body, cost: c.cost, variables: c.body.variables(s.target), keep: keep}
	examples := c.positives.firstCommon(s.uncovered, s.sample.positives)
	pos := s.join(startFrom(s.positives.pick(examples), f.variables), c.body, f.variables, 4*s.sample.positives)
	neg := s.join(startFrom(s.shuffled(c.witnesses), f.variables), c.body, f.variables, 4*s.sample.negatives)
	f.positives, f.negatives = pos.rows, neg.rows
	if pos.rows == 0 || neg.rows == 0 {
		return nil
	}
	perPositive := pos.weight * float64(c.positives.common(s.uncovered)) / float64(len(examples))
	perNegative := neg.weight * c.negatives / float64(c.witnesses.rows)
	f.weight = min(perNegative/perPositive, max(1, maxImbalance*float64(pos.rows)/float64(neg.rows)))
	f.information = information(float64(pos.rows), f.weight*float64(neg.rows))
	if best, _ := s.bestInPool(); best != nil {
		f.rival.share = float64(best.positives.common(s.uncovered)) / float64(c.positives.common(s.uncovered))
		f.rival.worth = f.rival.share / s.price(best.cost)
	}
	f.determinate = make([][]candidate, len(s.usable))
	f.probe = spread(probeRows, pos.rows)

	for v, d := range c.body.domains(s.target) {
		f.addOperand(term(v), d, pos.columns[v], neg.columns[v], 0)
	}
	for _, k := range s.constantArgs {
		f.addOperand(k.term, k.domain, pos.column(k.term), neg.column(k.term), 0)
	}
	bound := c.body.headBound(s.target)
	for _, l := range c.body {
		if l.relation == s.target {
			row := slices.Repeat(call{unknown}, len(l.args))
			for p, arg := range l.args {
				if l.boundArgs(bound).has(p) {
					row[p] = compareColumns(s.target.domains[p], pos.column(arg), pos.columns[p])
				}
			}
			f.calls = append(f.calls, row)
		}
		l.bind(bound)
	}
	return f
}

func (f *frame) addOperand(t term, d *domain, pos, neg []constant, support offerSet) {
	f.operands = append(f.operands, operand{term: t, domain: d, pos: pos, neg: neg, probe: gather(pos, f.probe), support: support})
}

// rank finds the best candidates. While none has enough gain, it offers determinate literals and
// tries the candidates that their variables make possible, for at most the given rounds.
func (f *frame) rank(rounds int) {
	start := f.spent
	for round := 0; ; round++ {
		f.collect = round < rounds && len(f.offers) < maxOffers
		f.tryTests()
		for place := range f.usable {
			f.tryRelation(place)
		}
		f.fresh = len(f.operands)
		if !f.collect || f.settled() || f.spent-start > f.strategy.patience || f.stopped() || !f.offerDeterminate() {
			return
		}
	}
}

// supportCost is about what a set of offers adds to the cost of a clause.
func (f *frame) supportCost(support offerSet) float64 {
	return float64(support.count()) + callCost*float64((support&f.recursiveOffers).count())
}

// settled reports whether a candidate has enough of the possible gain.
func (f *frame) settled() bool {
	enough := enoughGain
	if len(f.offers) > 0 {
		enough = enoughGainWithOffers
	}
	return len(f.best) > 0 && f.best[0].gain >= enough*float64(f.positives)*f.information
}

// literal spells a candidate out, numbering its new variables from next.
func (f *frame) literal(c candidate, next int) literal {
	l := literal{operator: c.operator, relation: c.relation}
	for _, o := range c.operands {
		switch {
		case o != free:
			l.args = append(l.args, f.operands[o].term)
		case c.operator == fails:
			l.args = append(l.args, anything)
		default:
			l.args = append(l.args, term(next))
			next++
		}
	}
	if c.relation == nil && len(c.operands) == 1 {
		l.args = append(l.args, c.against)
		if c.operator == less { // a lower bound
			slices.Reverse(l.args)
		}
	}
	return l
}

// extended returns the clause's body with a candidate and the offers that it needs.
func (f *frame) extended(c candidate) body {
	b := slices.Clone(f.body)
	for i, o := range f.offers {
		if c.support>>i&1 != 0 {
			b = append(b, o.literal)
		}
	}
	b, _ = append(b, f.literal(c, f.variables)).arranged(f.target) // as it stands it has all its inputs
	return b
}

// row compares the arguments of a recursive candidate with the head's.
func (f *frame) row(operands []int) call {
	row := slices.Repeat(call{unknown}, len(operands))
	for p, o := range operands {
		if o != free {
			row[p] = f.cells(o)[p]
		}
	}
	return row
}

func (f *frame) cells(operand int) call {
	o := &f.operands[operand]
	if o.cells == nil {
		o.cells = slices.Repeat(call{unknown}, f.target.arity())
		for p, d := range f.target.domains {
			if d.compatible(o.domain) {
				o.cells[p] = compareColumns(d, o.pos, f.operands[p].pos)
			}
		}
	}
	return o.cells
}

// allowsCall reports whether the definition still terminates with a recursive candidate.
func (f *frame) allowsCall(operands []int, support offerSet) bool {
	calls := append(slices.Clip(f.calls), f.row(operands))
	for i, o := range f.offers {
		if o.call != nil && support>>i&1 != 0 {
			calls = append(calls, o.call)
		}
	}
	return f.terminates(calls)
}

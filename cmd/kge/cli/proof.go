package cli

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/alecthomas/kong"

	"example.com/kge/proof"
	"example.com/kge/proof/source"
)

func init() {
	commands = append(commands, kong.DynamicCommand("proof", "Check, draw, mine, classify and export resolution proofs.", "", &proofCommand{}))
}

type proofCommand struct {
	Check    proofCheckCommand    `cmd:"" help:"Find and explain the errors in proofs."`
	Draw     proofDrawCommand     `cmd:"" help:"Show a proof as a picture, wrong steps marked."`
	Patterns proofPatternsCommand `cmd:"" help:"Mine generalized steps and frequent subtrees."`
	Classify proofClassifyCommand `cmd:"" help:"Cross-validate classifiers that tell correct proofs from incorrect ones."`
	Export   proofExportCommand   `cmd:"" help:"Write proofs as RDF."`
	Simulate proofSimulateCommand `cmd:"" help:"Make a synthetic class of proofs with planted errors."`
}

func (*proofCommand) Help() string {
	return `Proofs are read from tables of nodes, edges and questions, or from GraphML, TraceCheck, LRAT or TSTP.

Example:

	kge proof simulate --proofs 200 --out class
	kge proof check class --csv grades.csv || echo "some proofs are wrong"`
}

// proofInputs are the arguments of every subcommand that reads proofs.
type proofInputs struct {
	Files      []string `arg:"" name:"file" help:"Tables of nodes, edges and questions; GraphML, TraceCheck, LRAT (with its .cnf) or TSTP; or folders of these."`
	Column     []string `placeholder:"FIELD=NAME" help:"Your name for a column or GraphML key. The fields are proof, group, question, resolution, premises, node, clause, parent, child and deleted."`
	Resolution string   `placeholder:"KIND" help:"The kind of resolution for proofs whose question names none: general, unit, linear, linear-input, ld or sld."`
}

func (in *proofInputs) load(ctx context.Context, out *console) (*source.Collection, error) {
	if _, known := proof.ParseResolution(in.Resolution); !known {
		return nil, usagef("--resolution must be general, unit, linear, linear-input, ld or sld, not %q", in.Resolution)
	}
	collection, err := source.Load(ctx, in.Files, source.Options{Columns: in.Column, Resolution: in.Resolution})
	if errors.Is(err, source.ErrOptions) {
		return nil, usageError{err}
	} else if err != nil {
		return nil, err
	}
	for _, note := range collection.Notes {
		out.notef("%s", printable(note))
	}
	return collection, nil
}

// check loads the proofs and judges them.
func (in *proofInputs) check(ctx context.Context, out *console) ([]*proof.Report, error) {
	collection, err := in.load(ctx, out)
	if err != nil {
		return nil, err
	}
	return checkCollection(ctx, collection)
}

func checkCollection(ctx context.Context, collection *source.Collection) ([]*proof.Report, error) {
	switch {
	case len(collection.Trees) > 0:
		return nil, errors.New("trees in Zaki's format are no proofs; give them, by themselves, to kge proof patterns")
	case len(collection.Proofs) == 0:
		return nil, errors.New("the files hold no proof")
	}
	return proof.Check(ctx, collection.Proofs...)
}

// noteDefects is for the subcommands whose result does not list them.
func noteDefects(out *console, reports []*proof.Report) {
	for _, r := range reports {
		for _, defect := range r.Proof.Defects {
			out.notef("%s", printable("proof "+r.Proof.ID+" is broken: "+defect))
		}
	}
}

// printable keeps what students typed from steering the terminal or breaking a line.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

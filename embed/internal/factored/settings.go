package factored

import "example.com/kge/embed"

// Takes lists the settings that only some models have.
type Takes struct{ Norm, Translations, RelationDim, Penalty, RelationWeight bool }

// Check refuses a setting that the model would ignore.
func (t Takes) Check(model string, c embed.Config) error {
	switch {
	case t.Norm && c.Norm == "":
		return embed.Refuse("%s needs a norm; choose l1 or l2", model)
	case !t.Norm && c.Norm != "":
		return embed.Refuse("the score of %s has no norm to choose; leave norm out", model)
	case !t.Translations && c.BoundRelations:
		return embed.Refuse("the relations of %s are no translations; leave bound-relations out", model)
	case !t.RelationDim && c.RelationDim != 0 && c.RelationDim != c.Dim:
		return embed.Refuse("%s keeps entities and relations in one space; leave relation-dim out, or choose transr", model)
	case !t.Penalty && c.Penalty != 0:
		return embed.Refuse("%s has no matrices to hold back; leave penalty out, or choose transr", model)
	case c.RelationWeight != 0 && (!t.RelationWeight || c.Norm == embed.L1):
		return embed.Refuse("only distmult, complex, and transe with an l2 norm can learn to tell relations; leave relation-weight out")
	}
	return nil
}

// Translations declares the relations' table of a translation model.
func Translations(c embed.Config, width int) embed.TableSpec {
	spec := embed.TableSpec{Name: "relations", Domain: embed.PerRelation, Width: width}
	if c.BoundRelations {
		spec.Limit = embed.AtMostUnitLength
	}
	return spec
}

package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kge/embed"
	"example.com/kge/embed/complex"
	"example.com/kge/embed/distmult"
	"example.com/kge/embed/rotate"
	"example.com/kge/embed/transe"
	"example.com/kge/embed/transh"
	"example.com/kge/embed/transr"
	"example.com/kge/internal/suggest"
)

// models starts with the default one.
var models = []embed.Model{transe.Model{}, transh.Model{}, transr.Model{}, distmult.Model{}, complex.Model{}, rotate.Model{}}

// Register adds a model, which then works wherever a built-in one does. Call it before anything
// else of this package. It panics if the name is taken.
func Register(model embed.Model) {
	if _, err := findModel(model.Name()); err == nil || model.Name() == "" {
		panic(fmt.Sprintf("pipeline: the model name %q is empty or taken", model.Name()))
	}
	models = append(models, model)
}

// ModelNames lists the built-in and the registered models.
func ModelNames() (names []string) {
	for _, model := range models {
		names = append(names, model.Name())
	}
	return names
}

func findModel(name string) (embed.Model, error) {
	for _, model := range models {
		if strings.EqualFold(model.Name(), name) {
			return model, nil
		}
	}
	names := ModelNames()
	return nil, embed.Refuse("there is no model %q; choose one of %s%s", name, strings.Join(names, ", "), suggest.Hint(name, slices.Values(names)))
}

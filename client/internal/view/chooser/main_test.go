package chooser_test

import (
	"testing"

	"github.com/backtrack-game/backtrack/client/internal/view/menu"
	"github.com/backtrack-game/backtrack/client/internal/view/viewtest"
)

func TestMain(m *testing.M) { viewtest.Main(m, menu.New) }

"""Why a call raised, or gave a wrong result: rules that hold in any lab, each on its evidence."""

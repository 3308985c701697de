"""The console game's announcement is held against it only where it plainly names a side."""

import runpy

import pytest

from gamelabs.course.course import installed_course

course = installed_course()

PLAYER_WON = [
    "👫 Player won!",
    "*** PLAYER WINS ***",
    "player",
    "You win!",
    "You've won the game 5-3",
    "Congratulations you are the winner",
    "Game over. Human player wins with a score of 5:0",
    "And the winner is... the player!",
    "Winner of the round: player",
    "You beat the computer.",
    "Agent lost",
    "The agent was beaten by the player",
    "Agent loses, player wins",
    "You win! Next time, the agent wins.",
    "Final score: you 5, agent 0\nYou win",
    "👫🏆",
]
AGENT_WON = [
    "🤖 Agent won!",
    "You lose!",
    "Sorry, you lost 0:5.",
    "Player lost",
    "Agent beat the player",
    "The agent has beaten you",
    "You have been defeated by the agent",
    "The round goes to the computer",
    "Computer player wins",
    "Loser: player",
    "Agent wins! You won 4 comparisons.",
    "Player wins: 4\nAgent wins: 5\nThe agent is the winner",
    "🤖 wins!",
    "Winner: 🤖",
]
TIED = ["It's a tie!", "Draw."]
NOT_PLAIN = [
    "I win!",
    "Victory!",
    "Player 2 wins",
    "Der Agent gewinnt",
    "あなたの勝ち",
    "You didn't win",
    "You won't win next time",
    "You win some, you lose some",
    "You win... not!",
    "Did you win? You won?",
    "Player won: False",
    "Player wins -> 3",
    "Player defeated 🤖",
    "🤖 Loser!",
    "🏆🤖❌",
    "Congratulations agent, you won!",
    "Well done, Agent! You win.",
    "You lose, computer!",
    "You almost won",
    "Agent won the first comparison",
    "You win my respect",
]


@pytest.fixture(scope="module")
def named_winners():
    return runpy.run_path(str(course.suite_path("rpssl")))["named_winners"]


@pytest.mark.parametrize(
    ("texts", "named"),
    [(PLAYER_WON, {"player"}), (AGENT_WON, {"agent"}), (TIED, {"nobody"}), (NOT_PLAIN, set())],
    ids=["player", "agent", "tied", "not plain"],
)
def test_the_side_that_a_text_names(named_winners, texts, named):
    assert [text for text in texts if named_winners(text) != named] == []

"""Da Hua (大话骰): liar's dice as it is played in China."""

import { createRoot } from 'react-dom/client';
import { App } from './app/App';
import { listen } from './app/listen';
import './styles.css';

listen();
const root = document.getElementById('root');
if (root) createRoot(root).render(<App />);
